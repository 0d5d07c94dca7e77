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
