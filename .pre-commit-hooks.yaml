# docs/ci.md shows how to use these. azx follows values from file to file, so it is given no file names.
- id: azx-check
  name: azx check
  description: Check programs that use Pulumi's azure-native provider. The first run compiles azx.
  entry: azx check
  language: rust
  pass_filenames: false
  always_run: true

- id: azx-check-installed
  name: azx check
  description: Check programs that use Pulumi's azure-native provider, with the azx on the PATH.
  entry: azx check
  language: system
  pass_filenames: false
  always_run: true
