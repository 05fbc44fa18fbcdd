"""The listening guide: the only code that knows the results of both services.

`making` calls the services, and `messages` turns their answers into `records`. `settling` then works out the form and
the places, once. After that only `edits` change them, and every format is written from an `outline`.
"""
