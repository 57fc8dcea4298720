apiVersion: 1
providers:
  - name: smartfarm
    folder: smartfarm
    type: file
    options:
      path: /var/lib/grafana/dashboards
