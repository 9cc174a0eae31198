- id: cmlang-doc
  name: cmlang doc
  description: Write the answers to the cm blocks of documents and scripts.
  entry: cmlang doc
  language: python
  files: &documents '(?i)\.(cm|md|markdown|qmd|myst|rmd|rst|rest|tex|ltx)$'
  require_serial: true # One document may load what another saves.

- id: cmlang-doc-check
  name: cmlang doc --check
  description: Fail if an answer in a document or script is stale. Writes nothing.
  entry: cmlang doc --check
  language: python
  files: *documents
  require_serial: true
