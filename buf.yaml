version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
  # A streaming method takes and gives the same messages as its unary twin.
  ignore_only:
    RPC_REQUEST_RESPONSE_UNIQUE: [proto/noisy/decoder/v1/decoder.proto]
    RPC_REQUEST_STANDARD_NAME: [proto/noisy/decoder/v1/decoder.proto]
    RPC_RESPONSE_STANDARD_NAME: [proto/noisy/decoder/v1/decoder.proto]
breaking:
  use:
    - FILE
