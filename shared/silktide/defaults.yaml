enabled: true
base_url: https://api.silktide.com
cms_url: ""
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
