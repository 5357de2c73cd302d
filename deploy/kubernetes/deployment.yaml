apiVersion: apps/v1
kind: Deployment
metadata:
  name: tuyere
spec:
  replicas: 2
  # A new release may migrate the store, and a changed furnace file must reach all workers together.
  strategy: { type: Recreate }
  selector:
    matchLabels: { app.kubernetes.io/name: tuyere }
  template:
    metadata:
      labels: { app.kubernetes.io/name: tuyere }
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false # they would fill the TUYERE_* names
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: tuyere
          image: tuyere
          command: [sh, -c, exec tuyere run /etc/tuyere/*.toml]
          envFrom:
            - configMapRef: { name: tuyere-settings }
          env:
            - name: TUYERE_STORE
              valueFrom: { secretKeyRef: { name: tuyere, key: store } }
            - name: TUYERE_TOKEN
              valueFrom: { secretKeyRef: { name: tuyere, key: token } }
          ports:
            - { name: http, containerPort: 9410 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 5
            failureThreshold: 120 # leaves time for a migration
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 30
            timeoutSeconds: 10
            failureThreshold: 10
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            timeoutSeconds: 5
          resources:
            requests: { cpu: 250m, memory: 1Gi }
            limits: { memory: 4Gi } # retraining runs in the same container
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
          volumeMounts:
            - { name: furnaces, mountPath: /etc/tuyere, readOnly: true }
            - { name: scratch, mountPath: /tmp }
      volumes:
        - { name: furnaces, configMap: { name: tuyere-furnaces } }
        - { name: scratch, emptyDir: { sizeLimit: 1Gi } }
