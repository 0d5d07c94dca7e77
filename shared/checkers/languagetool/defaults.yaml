enabled: true
base_url: ""
request_timeout: 60s
retry: {attempts: 4, first: 1s, max: 30s, jitter: 500ms}
disabled_rules: []
limits:
  requests: {count: 20, per: 1m}
  characters: {count: 75000, per: 1m}
  max_text: 20000
  in_flight: 2
  margin: 1s
