version: 2
project_name: loopgate

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X loopgate/ui/cli.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    files: [LICENSE, README.md, CHANGELOG.md, docs/*, docs/start/*]

checksum:
  name_template: checksums.txt

# The archives are left in dist/, for whichever host serves them.
release:
  disable: true
