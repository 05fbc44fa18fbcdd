# Offers the method language-model, and lets the alignment service out to reach it. See docs/deployment.md.
services:
  alignment:
    environment:
      RITORNELLO_LANGUAGE_MODEL_URL: ${RITORNELLO_LANGUAGE_MODEL_URL:?such as http://host.docker.internal:11434/v1}
      RITORNELLO_LANGUAGE_MODEL: ${RITORNELLO_LANGUAGE_MODEL:?the name of the model}
      RITORNELLO_LANGUAGE_MODEL_KEY: ${RITORNELLO_LANGUAGE_MODEL_KEY:-}
      RITORNELLO_TIMEOUT_SECONDS: "900"
    extra_hosts: ["host.docker.internal:host-gateway"]
    networks: [language-model]

  gateway:
    environment:
      RITORNELLO_TIMEOUT_SECONDS: "900"

networks:
  language-model: {}
