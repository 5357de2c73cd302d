global:
  scrape_interval: 15s
  evaluation_interval: 30s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: tuyere
    authorization: { credentials_file: /run/secrets/tuyere_token }
    # One target for each address of the name, since each worker exports its own furnaces.
    dns_sd_configs:
      - { names: [daemon], type: A, port: 9410 }
