documents:
  include: ["**"]
  exclude: []
  recheck_after: 2160h
language: en
words: []
prose:
  enabled: auto
  replace: {}
accessibility:
  enabled: true
  pdf_ua: false
owners: []
thresholds: []
ignore: []
notifications:
  digest: nightly
  uploads: false
