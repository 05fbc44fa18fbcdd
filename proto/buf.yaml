version: v2
lint:
  use: [STANDARD]
  # The gateway takes the services' own messages, and a call that answers with a result returns just that.
  except: [RPC_REQUEST_RESPONSE_UNIQUE, RPC_REQUEST_STANDARD_NAME, RPC_RESPONSE_STANDARD_NAME]
breaking:
  use: [FILE]
