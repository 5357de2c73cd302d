# promtool test rules alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: a failing scrape fires after five minutes
    interval: 1m
    input_series:
      - { series: 'up{job="tuyere"}', values: 1x9 0x20 }
    alert_rule_test:
      - { alertname: TuyereDown, eval_time: 12m }
      - alertname: TuyereDown
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: critical, job: tuyere }
            exp_annotations:
              summary: Prometheus cannot scrape Tuyere.
              runbook: Read the daemon's last log line. If it is running, check that Prometheus sends the token.

  - name: a worker that has left discovery is missed too
    interval: 1m
    input_series:
      - { series: 'up{job="tuyere"}', values: 1x9 stale }
    alert_rule_test:
      - { alertname: TuyereDown, eval_time: 12m }
      - alertname: TuyereDown
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: critical, job: tuyere }
            exp_annotations:
              summary: Prometheus cannot scrape Tuyere.
              runbook: Read the daemon's last log line. If it is running, check that Prometheus sends the token.

  - name: an unhealthy daemon fires
    interval: 1m
    input_series:
      - { series: 'tuyere_healthy', values: 1x9 0x20 }
      - { series: 'tuyere_store_up', values: 1x30 }
    alert_rule_test:
      - { alertname: TuyereUnhealthy, eval_time: 12m }
      - alertname: TuyereUnhealthy
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Tuyere cannot work.
              runbook: Open /readyz, which names the failing part. Once Kafka or the store is back, Tuyere catches up.

  - name: a store that cannot be read fires
    interval: 1m
    input_series:
      - { series: 'tuyere_healthy', values: 1x30 }
      - { series: 'tuyere_store_up', values: 1x9 0x20 }
    alert_rule_test:
      - { alertname: TuyereUnhealthy, eval_time: 12m }
      - alertname: TuyereUnhealthy
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Tuyere cannot work.
              runbook: Open /readyz, which names the failing part. Once Kafka or the store is back, Tuyere catches up.

  - name: a backlog that clears is quiet, and one that stays fires
    interval: 1m
    input_series:
      - { series: 'tuyere_consumer_lag_messages{consumer="agent"}', values: 5000x9 0x9 500x20 }
    alert_rule_test:
      - { alertname: TuyereLagging, eval_time: 16m }
      - alertname: TuyereLagging
        eval_time: 36m
        exp_alerts:
          - exp_labels: { severity: warning, consumer: agent }
            exp_annotations:
              summary: 500 readings are waiting.
              runbook: If the lag is falling, wait. If not, check the batch time and the CPU, or add a worker.

  - name: a lasting outbox fires once for all workers
    interval: 1m
    input_series:
      - { series: 'tuyere_outbox_messages{instance="a"}', values: 3 0x9 7x20 }
      - { series: 'tuyere_outbox_messages{instance="b"}', values: 3 0x9 7x20 }
    alert_rule_test:
      - { alertname: TuyereNotPublishing, eval_time: 10m }
      - alertname: TuyereNotPublishing
        eval_time: 22m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: 7 messages have not reached Kafka.
              runbook: Check the brokers and the output topics. The messages are safe in the store.

  - name: one rejected message fires, and predictions do not
    interval: 1m
    input_series:
      - { series: 'tuyere_published_messages_total{kind="rejected"}', values: 0x9 1x20 }
      - { series: 'tuyere_published_messages_total{kind="predictions"}', values: 0+1x30 }
    alert_rule_test:
      - { alertname: TuyereRejectingMessages, eval_time: 9m }
      - alertname: TuyereRejectingMessages
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Messages were refused in the last two hours.
              runbook: Run `tuyere tail rejected` for the reasons, and correct the sender or the furnace file.

  - name: lost input fires
    interval: 1m
    input_series:
      - { series: 'tuyere_input_gaps_total{cause="retention"}', values: 0x9 1x20 }
    alert_rule_test:
      - { alertname: TuyereInputLost, eval_time: 9m }
      - alertname: TuyereInputLost
        eval_time: 11m
        exp_alerts:
          - exp_labels: { severity: warning, cause: retention }
            exp_annotations:
              summary: Readings left Kafka unread (retention).
              runbook: Export the missing period from the historian, and load it with `tuyere import`.

  - name: a silent furnace fires, also across a change of worker
    interval: 1m
    input_series:
      - { series: 'tuyere_feed_state{furnace="bf1",state="silent",instance="a"}', values: 0x9 1 1 1 stale }
      - { series: 'tuyere_feed_state{furnace="bf1",state="silent",instance="b"}', values: _x13 1x9 }
      - { series: 'tuyere_feed_state{furnace="bf2",state="live"}', values: 1x30 }
    alert_rule_test:
      - { alertname: TuyereDataStale, eval_time: 12m }
      - alertname: TuyereDataStale
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: critical, furnace: bf1 }
            exp_annotations:
              summary: bf1 has had no new process data for over an hour.
              runbook: Check the connector and its link to the plant, then `tuyere tail rejected`.

  - name: old stamps fire only once they have lasted
    interval: 5m
    input_series:
      - { series: 'tuyere_feed_state{furnace="bf1",state="behind"}', values: 1x30 }
    alert_rule_test:
      - { alertname: TuyereDataNotCurrent, eval_time: 80m }
      - alertname: TuyereDataNotCurrent
        eval_time: 95m
        exp_alerts:
          - exp_labels: { severity: warning, furnace: bf1 }
            exp_annotations:
              summary: bf1 has no prediction for the present hour.
              runbook: Read the console's banner. Unless this is a replay, check the sender's clock, zone and furnace id.

  - name: a missing estimate fires only while the furnace runs
    interval: 5m
    input_series:
      - { series: 'tuyere_estimate_status{furnace="bf1",target="gur_1h",status="unavailable"}', values: 1x80 }
      - { series: 'tuyere_furnace_state{furnace="bf1",state="running"}', values: 0x35 1x45 }
    alert_rule_test:
      - { alertname: TuyereEstimateUnavailable, eval_time: 170m }
      - alertname: TuyereEstimateUnavailable
        eval_time: 310m
        exp_alerts:
          - exp_labels: { severity: warning, furnace: bf1, target: gur_1h }
            exp_annotations:
              summary: bf1 is running with no gur_1h estimate.
              runbook: Read the reason on the console. For GUR check the gas analyser, and for an assay the lab's feed.

  - name: the 25-hour day of a clock change is quiet, and a missed night fires
    interval: 5m
    input_series:
      - { series: 'tuyere_advice_age_seconds{furnace="bf1"}', values: 90000x11 97200x12 }
    alert_rule_test:
      - { alertname: TuyereNightlyRunMissed, eval_time: 55m }
      - alertname: TuyereNightlyRunMissed
        eval_time: 95m
        exp_alerts:
          - exp_labels: { severity: warning, furnace: bf1 }
            exp_annotations:
              summary: bf1 has had no nightly advice for over 26 hours.
              runbook: Look for "job failed" in the log. `tuyere recommend` runs the same search now.

  - name: a job that fails once is quiet, and one that keeps failing fires
    interval: 5m
    input_series:
      - { series: 'tuyere_jobs_failing{furnace="bf1",kind="retraining"}', values: 1 0x6 1x12 }
    alert_rule_test:
      - { alertname: TuyereJobFailing, eval_time: 35m }
      - alertname: TuyereJobFailing
        eval_time: 75m
        exp_alerts:
          - exp_labels: { severity: warning, furnace: bf1, kind: retraining }
            exp_annotations:
              summary: The retraining job of bf1 keeps failing.
              runbook: Look for "job failed" in the log, and check free memory. It is tried again at least hourly.

  - name: lost skill fires only with enough outcomes
    interval: 5m
    input_series:
      - { series: 'tuyere_forecast_skill_ratio{furnace="bf1",target="gur_1h"}', values: -0.3x200 }
      - { series: 'tuyere_forecast_scored_estimates{furnace="bf1",target="gur_1h"}', values: 20x95 100x105 }
      - { series: 'tuyere_forecast_skill_ratio{furnace="bf1",target="gur_3h"}', values: -0.02x200 }
      - { series: 'tuyere_forecast_scored_estimates{furnace="bf1",target="gur_3h"}', values: 100x200 }
    alert_rule_test:
      - { alertname: TuyereSkillLost, eval_time: 7h }
      - alertname: TuyereSkillLost
        eval_time: 15h
        exp_alerts:
          - exp_labels: { severity: warning, furnace: bf1, target: gur_1h }
            exp_annotations:
              summary: gur_1h of bf1 is worse than repeating the last measurement.
              runbook: Look for a faulty input on the console. Then retrain, or go back a model with `tuyere models`.

  - name: coverage a little under 90 % is quiet, and far under fires
    interval: 5m
    input_series:
      - { series: 'tuyere_forecast_coverage_ratio{furnace="bf1",target="gur_1h"}', values: 0.84x95 0.6x105 }
      - { series: 'tuyere_forecast_scored_estimates{furnace="bf1",target="gur_1h"}', values: 160x200 }
    alert_rule_test:
      - { alertname: TuyereCoverageLow, eval_time: 7h }
      - alertname: TuyereCoverageLow
        eval_time: 15h
        exp_alerts:
          - exp_labels: { severity: warning, furnace: bf1, target: gur_1h }
            exp_annotations:
              summary: Only 60% of gur_1h outcomes were in their interval.
              runbook: Read the intervals as too narrow. They widen by themselves; if this lasts for days, retrain.

  - name: drift downwards fires after a day
    interval: 5m
    input_series:
      - { series: 'tuyere_input_drift_sigmas{furnace="bf1",tag="coal"}', values: -4x300 }
    alert_rule_test:
      - { alertname: TuyereInputDrift, eval_time: 23h }
      - alertname: TuyereInputDrift
        eval_time: 1450m
        exp_alerts:
          - exp_labels: { severity: info, furnace: bf1, tag: coal }
            exp_annotations:
              summary: coal of bf1 is far from its training level.
              runbook: Check the instrument and its unit. If practice has really changed, retraining will follow it.
