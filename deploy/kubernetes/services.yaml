# The console. While Kafka is away no worker is ready, and that is when the page has most to say.
apiVersion: v1
kind: Service
metadata:
  name: tuyere
spec:
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/name: tuyere }
  ports:
    - { name: http, port: 9410, targetPort: http }
---
# An address for each worker. Each exports its own furnaces, so Prometheus must scrape them all.
apiVersion: v1
kind: Service
metadata:
  name: tuyere-workers
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: { app.kubernetes.io/name: tuyere }
  ports:
    - { name: http, port: 9410, targetPort: http }
