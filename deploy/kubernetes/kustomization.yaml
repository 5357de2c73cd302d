apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, services.yaml]
labels:
  - pairs: { app.kubernetes.io/name: tuyere }
    includeSelectors: true
images:
  - { name: tuyere, newName: tuyere, newTag: 0.1.0 } # newName: where you pushed the image
configMapGenerator:
  - name: tuyere-settings
    literals: ["TUYERE_BROKERS=kafka:9092"]
  - name: tuyere-furnaces
    files: [furnace.toml]
