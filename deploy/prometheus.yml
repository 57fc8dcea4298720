# compose.yaml puts alerts.yml and smartfarm.token beside this file.
global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: smartfarm
    scheme: https
    # Containers' addresses change, and are reached only over Compose's own network.
    tls_config: {insecure_skip_verify: true}
    authorization:
      credentials_file: smartfarm.token
    # A service's name has one address for each of its containers, and none if its profile is off.
    # The last dot keeps the host's search domains out of it, so the token goes to no other machine.
    dns_sd_configs:
      - type: A
        port: 8420
        refresh_interval: 15s
        names: [edge., http.]
      - type: A
        port: 9100
        refresh_interval: 15s
        names: [partition., embed., extract., enrich., index., retrieve., generate., measure., advise., notify., bucket., mqtt.]
    relabel_configs:
      - source_labels: [__meta_dns_name]
        regex: (.+)\.
        target_label: service
