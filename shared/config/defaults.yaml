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
silvertext:
  enabled: true
  base_url: https://api.silvertext.com
  request_timeout: 20s
  poll_every: 3s
  retry: {attempts: 4, first: 1s, max: 30s, jitter: 500ms}
  daily_budget: 1000
  monthly_budget: 5000
  upload_reserve: 5
  limits:
    requests: {count: 120, per: 1m}
    starts: {count: 300, per: 1h}
    in_flight: 5
    margin: 1s
  contract:
    start: {method: POST, path: /v1/checks, body: "{text: text}", id: id}
    status: {method: GET, path: "/v1/checks/{id}?view=summary", state: status,
             running: [queued, running], done: [completed], failed: [failed]}
    result: {method: GET, path: "/v1/checks/{id}", scores: "{score: score}", findings: findings}
    error_code: error.code
    key_lifetime: 24h
silktide:
  enabled: true
  base_url: https://api.silktide.com
  request_timeout: 20s
  poll_every: 3m
  retry: {attempts: 4, first: 1s, max: 30s, jitter: 500ms}
  retest: false
  cdn_delay: 2m
  settle: 10m
  limits:
    requests: {count: 75, per: 5s}
    in_flight: 100
    margin: 250ms
  websites: []
  contract:
    start: {method: POST, path: "/v1/websites/{id}/test"}
    list: {method: GET, path: /v1/websites,
           websites: "websites[].{id: id, name: name, testing: isTesting, tested_at: lastTestedAt}"}
owners: []
thresholds: []
ignore: []
notifications:
  digest: nightly
  uploads: false
