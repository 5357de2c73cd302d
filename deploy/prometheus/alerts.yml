# Alerts about a furnace drop the instance, so that they carry on when the furnace moves to another worker.
groups:
  - name: tuyere-service
    rules:
      - alert: TuyereDown
        expr: up{job="tuyere"} == 0 or absent(up{job="tuyere"})
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Prometheus cannot scrape Tuyere.
          runbook: Read the daemon's last log line. If it is running, check that Prometheus sends the token.
      - alert: TuyereUnhealthy
        expr: tuyere_healthy == 0 or tuyere_store_up == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Tuyere cannot work.
          runbook: Open /readyz, which names the failing part. Once Kafka or the store is back, Tuyere catches up.
      - alert: TuyereLagging
        expr: tuyere_consumer_lag_messages > 100
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $value | humanize }} readings are waiting."
          runbook: If the lag is falling, wait. If not, check the batch time and the CPU, or add a worker.
      - alert: TuyereNotPublishing
        expr: max(tuyere_outbox_messages) > 0
        for: 10m
        labels: { severity: critical }
        annotations:
          summary: "{{ $value | humanize }} messages have not reached Kafka."
          runbook: Check the brokers and the output topics. The messages are safe in the store.
      - alert: TuyereRejectingMessages
        expr: sum(increase(tuyere_published_messages_total{kind="rejected"}[2h])) > 0
        labels: { severity: warning }
        annotations:
          summary: Messages were refused in the last two hours.
          runbook: Run `tuyere tail rejected` for the reasons, and correct the sender or the furnace file.
      - alert: TuyereInputLost
        expr: sum by (cause) (increase(tuyere_input_gaps_total[2h])) > 0
        labels: { severity: warning }
        annotations:
          summary: "Readings left Kafka unread ({{ $labels.cause }})."
          runbook: Export the missing period from the historian, and load it with `tuyere import`.

  - name: tuyere-furnaces
    rules:
      - alert: TuyereDataStale
        expr: max by (furnace) (tuyere_feed_state{state=~"silent|stalled"}) == 1
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.furnace }} has had no new process data for over an hour."
          runbook: Check the connector and its link to the plant, then `tuyere tail rejected`.
      - alert: TuyereDataNotCurrent
        expr: max by (furnace) (tuyere_feed_state{state=~"behind|ahead|waiting"}) == 1
        for: 90m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.furnace }} has no prediction for the present hour."
          runbook: Read the console's banner. Unless this is a replay, check the sender's clock, zone and furnace id.
      - alert: TuyereEstimateUnavailable
        expr: |
          max by (furnace, target) (tuyere_estimate_status{status="unavailable"}) == 1
            and on (furnace) tuyere_furnace_state{state="running"} == 1
        for: 2h
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.furnace }} is running with no {{ $labels.target }} estimate."
          runbook: Read the reason on the console. For GUR check the gas analyser, and for an assay the lab's feed.
      - alert: TuyereNightlyRunMissed
        expr: max by (furnace) (tuyere_advice_age_seconds) > 26 * 3600
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.furnace }} has had no nightly advice for over 26 hours."
          runbook: Look for "job failed" in the log. `tuyere recommend` runs the same search now.
      - alert: TuyereJobFailing
        expr: max by (furnace, kind) (tuyere_jobs_failing) > 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: "The {{ $labels.kind }} job of {{ $labels.furnace }} keeps failing."
          runbook: Look for "job failed" in the log, and check free memory. It is tried again at least hourly.

  # A week's figures are noisy, so these wait for 72 outcomes and leave a margin.
  - name: tuyere-models
    rules:
      - alert: TuyereSkillLost
        expr: max by (furnace, target) (tuyere_forecast_skill_ratio < -0.1 and tuyere_forecast_scored_estimates >= 72)
        for: 6h
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.target }} of {{ $labels.furnace }} is worse than repeating the last measurement."
          runbook: Look for a faulty input on the console. Then retrain, or go back a model with `tuyere models`.
      - alert: TuyereCoverageLow
        expr: |
          max by (furnace, target) (tuyere_forecast_coverage_ratio < 0.75 and tuyere_forecast_scored_estimates >= 72)
        for: 6h
        labels: { severity: warning }
        annotations:
          summary: "Only {{ $value | humanizePercentage }} of {{ $labels.target }} outcomes were in their interval."
          runbook: Read the intervals as too narrow. They widen by themselves; if this lasts for days, retrain.
      - alert: TuyereInputDrift
        expr: max by (furnace, tag) (abs(tuyere_input_drift_sigmas)) >= 3
        for: 24h
        labels: { severity: info }
        annotations:
          summary: "{{ $labels.tag }} of {{ $labels.furnace }} is far from its training level."
          runbook: Check the instrument and its unit. If practice has really changed, retraining will follow it.
