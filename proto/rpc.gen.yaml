# Service stubs.
version: v2
clean: true
inputs:
  - directory: proto
    paths:
      - proto/noisy/cluster
      - proto/noisy/decoder
plugins:
  - local: protoc-gen-ts_proto
    out: packages/rpc/src/generated
    opt:
      - importSuffix=.js
      - outputServices=grpc-js
      - outputJsonMethods=false
      - useExactTypes=false
      - annotateFilesWithVersion=false
