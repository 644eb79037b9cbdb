# Model messages: everything but the services.
version: v2
clean: true
inputs:
  - directory: proto
    exclude_paths:
      - proto/noisy/cluster
      - proto/noisy/decoder
plugins:
  - local: protoc-gen-ts_proto
    out: packages/schema/src/generated
    opt:
      - importSuffix=.js
      - outputJsonMethods=false
      - outputPartialMethods=false
      - outputTypeAnnotations=static-only
      - unrecognizedEnum=false
      - annotateFilesWithVersion=false
