# For one system, scraped as the job "smartfarm". A gauge that every process repeats is taken once, with max().
groups:
  - name: pipeline
    rules:
      - alert: SmartfarmDown
        expr: up{job="smartfarm"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer, or refuses the token."

      # A process leaves the backlog out while it cannot read it, which also blinds the rules on stalls.
      - alert: SmartfarmBusAway
        expr: up{job="smartfarm"} == 1 unless on (job, instance) smartfarm_backlog
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach NATS."

      # Age alone is no stall: an import leaves old messages waiting while the stage works through them.
      # Advisories pile up before mqtt where there is no broker, so it counts only if a process runs it.
      - alert: SmartfarmStageStalled
        expr: |
          max by (stage) (
            smartfarm_oldest_message_seconds{stage!~"partition|enrich|retrieve|generate|advise|mqtt"}
            or (smartfarm_oldest_message_seconds{stage="mqtt"} and on (stage) smartfarm_messages_total)
          ) > 600
          unless sum by (stage) (increase(smartfarm_messages_total{outcome=~"done|dead"}[10m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.stage }} has work and has finished none for 15 minutes."

      # OCR, or a vision model, can rightly spend most of an hour on one message.
      - alert: SmartfarmSlowStageStalled
        expr: |
          max by (stage) (smartfarm_oldest_message_seconds{stage=~"partition|enrich"}) > 7200
          unless sum by (stage) (increase(smartfarm_messages_total{outcome=~"done|dead"}[2h])) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.stage }} has work and has finished none for two hours."

      # These stages' messages expire after five minutes, or are replaced, so none ever grows old.
      - alert: SmartfarmLiveStageStalled
        expr: |
          max by (stage) (smartfarm_backlog{stage=~"retrieve|generate|advise"}) > 0
          unless sum by (stage) (increase(smartfarm_messages_total{outcome=~"done|dead"}[2m])) > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.stage }} has work and has finished none for three minutes."

      - alert: SmartfarmOutage
        expr: sum by (stage) (increase(smartfarm_messages_total{outcome="outage"}[2m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.stage }} is waiting for a store or a server. Its log names the cause."

      - alert: SmartfarmNewDeadLetters
        expr: max(smartfarm_dead_letters) - min(min_over_time(smartfarm_dead_letters[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "New dead letters: {{ $value }}. The web app's System view gives their causes."

      - alert: SmartfarmDiskLow
        expr: smartfarm_disk_free_bytes < 1024 * 1024 * 1024
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has {{ $value | humanize1024 }}B of disk left."

      - alert: SmartfarmDiskFull
        expr: smartfarm_disk_free_bytes < 64 * 1024 * 1024
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} refuses new input, since its disk is full."

      # The second line is for a repair that came before the first scrape.
      - alert: SmartfarmStoreRepaired
        expr: |
          increase(smartfarm_repaired_documents_total[1h]) > 0
          or (smartfarm_repaired_documents_total > 0 unless smartfarm_repaired_documents_total offset 1h)
        labels: {severity: warning}
        annotations:
          summary: "A store lost documents, and {{ $labels.instance }} wrote them again from the log."

  # A farm asks few questions, so each rule waits for enough of them.
  - name: questions
    rules:
      # The mean, since a percentile of a few answers says more about the buckets than about them.
      - alert: SmartfarmSlowAnswers
        expr: |
          sum(increase(smartfarm_answer_seconds_sum[30m])) / sum(increase(smartfarm_answer_seconds_count[30m])) > 30
          and sum(increase(smartfarm_answer_seconds_count[30m])) >= 5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "An answer takes {{ $value | humanizeDuration }} on average."

      - alert: SmartfarmManyDeclines
        expr: |
          sum(increase(smartfarm_answers_total{outcome="declined"}[1h])) / sum(increase(smartfarm_answers_total[1h])) > 0.5
          and sum(increase(smartfarm_answers_total[1h])) >= 10
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of questions are declined. A manual may be missing."

      - alert: SmartfarmFallbacks
        expr: sum by (part) (increase(smartfarm_degraded_total[30m])) >= 3
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Replies are doing without {{ $labels.part }}."
