apiVersion: 1
providers:
  - name: tuyere
    folder: Tuyere
    type: file
    options: { path: /etc/grafana/dashboards }
