# promtool test rules dashboards/alerts.test.yml
# Samples are a minute apart. A case without `exp_alerts` must be quiet.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: a restart and another job's process are not down
    interval: 1m
    input_series:
      - {series: 'up{job="smartfarm", instance="box"}', values: 1 0 1 1 0x5}
      - {series: 'up{job="other", instance="else"}', values: 0x9}
    alert_rule_test:
      - {alertname: SmartfarmDown, eval_time: 1m}
      - {alertname: SmartfarmDown, eval_time: 3m}
      - alertname: SmartfarmDown
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, job: smartfarm, instance: box}
            exp_annotations: {summary: "box does not answer, or refuses the token."}

  - name: a process that answers without a backlog has lost NATS
    interval: 1m
    input_series:
      - {series: 'up{job="smartfarm", instance="box"}', values: 1x9}
      - {series: 'up{job="smartfarm", instance="dead"}', values: 0x9}
      - {series: 'smartfarm_backlog{job="smartfarm", instance="box", stage="index"}', values: 0x4 stale}
    alert_rule_test:
      - {alertname: SmartfarmBusAway, eval_time: 4m}
      - alertname: SmartfarmBusAway
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: critical, job: smartfarm, instance: box}
            exp_annotations: {summary: box cannot reach NATS.}

  - name: a stall is old work without progress, and is told once for all processes
    interval: 1m
    input_series:
      - {series: 'smartfarm_oldest_message_seconds{instance="a", stage="index"}', values: 0+60x30}
      - {series: 'smartfarm_oldest_message_seconds{instance="b", stage="index"}', values: 0+60x30}
      - {series: 'smartfarm_messages_total{instance="a", stage="index", outcome="done"}', values: 7x30}
      - {series: 'smartfarm_messages_total{instance="a", stage="index", outcome="outage"}', values: 0+20x30}
      # No process runs it.
      - {series: 'smartfarm_oldest_message_seconds{instance="a", stage="extract"}', values: 0+60x30}
      # An import, a slow stage, an idle stage, and a system without a broker.
      - {series: 'smartfarm_oldest_message_seconds{instance="a", stage="embed"}', values: 0+60x30}
      - {series: 'smartfarm_messages_total{instance="b", stage="embed", outcome="done"}', values: 0+5x30}
      - {series: 'smartfarm_oldest_message_seconds{instance="a", stage="enrich"}', values: 0+60x30}
      - {series: 'smartfarm_oldest_message_seconds{instance="a", stage="intake"}', values: 0x30}
      - {series: 'smartfarm_oldest_message_seconds{instance="a", stage="mqtt"}', values: 0+60x30}
    alert_rule_test:
      - {alertname: SmartfarmStageStalled, eval_time: 14m}
      - alertname: SmartfarmStageStalled
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, stage: index}
            exp_annotations: {summary: index has work and has finished none for 15 minutes.}
          - exp_labels: {severity: critical, stage: extract}
            exp_annotations: {summary: extract has work and has finished none for 15 minutes.}

  - name: mqtt can stall where it runs
    interval: 1m
    input_series:
      - {series: 'smartfarm_oldest_message_seconds{stage="mqtt"}', values: 0+60x30}
      - {series: 'smartfarm_messages_total{stage="mqtt", outcome="done"}', values: 0x30}
    alert_rule_test:
      - alertname: SmartfarmStageStalled
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, stage: mqtt}
            exp_annotations: {summary: mqtt has work and has finished none for 15 minutes.}

  - name: enrich may be hours behind for as long as it moves
    interval: 1m
    input_series:
      - {series: 'smartfarm_oldest_message_seconds{stage="enrich"}', values: 0+60x400}
      - {series: 'smartfarm_messages_total{stage="enrich", outcome="done"}', values: 0+1x240 240x159}
    alert_rule_test:
      - {alertname: SmartfarmSlowStageStalled, eval_time: 5h}
      - alertname: SmartfarmSlowStageStalled
        eval_time: 6h30m
        exp_alerts:
          - exp_labels: {severity: warning, stage: enrich}
            exp_annotations: {summary: enrich has work and has finished none for two hours.}

  - name: one question that nobody takes is noticed before it expires
    interval: 1m
    input_series:
      - {series: 'smartfarm_backlog{stage="retrieve"}', values: 0 1x4 0x4}
      - {series: 'smartfarm_messages_total{stage="retrieve", outcome="done"}', values: 9x10}
      - {series: 'smartfarm_backlog{stage="generate"}', values: 3x10}
      - {series: 'smartfarm_messages_total{stage="generate", outcome="done"}', values: 0+2x10}
    alert_rule_test:
      - {alertname: SmartfarmLiveStageStalled, eval_time: 2m}
      - alertname: SmartfarmLiveStageStalled
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, stage: retrieve}
            exp_annotations: {summary: retrieve has work and has finished none for three minutes.}

  - name: an outage must last
    interval: 1m
    input_series:
      - {series: 'smartfarm_messages_total{stage="index", outcome="outage"}', values: 0 8x9 8+20x10}
      - {series: 'smartfarm_messages_total{stage="embed", outcome="retried"}', values: 0+1x21}
    alert_rule_test:
      - {alertname: SmartfarmOutage, eval_time: 2m}
      - {alertname: SmartfarmOutage, eval_time: 7m}
      - alertname: SmartfarmOutage
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, stage: index}
            exp_annotations: {summary: index is waiting for a store or a server. Its log names the cause.}

  - name: old and discarded dead letters are not new, and hide none that is
    interval: 1m
    input_series:
      - {series: 'smartfarm_dead_letters{instance="a"}', values: 5x4 1x4 3x40}
      - {series: 'smartfarm_dead_letters{instance="b"}', values: 5x4 1x4 3x40}
    alert_rule_test:
      - {alertname: SmartfarmNewDeadLetters, eval_time: 4m}
      - {alertname: SmartfarmNewDeadLetters, eval_time: 9m}
      - alertname: SmartfarmNewDeadLetters
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "New dead letters: 2. The web app's System view gives their causes."}
      - {alertname: SmartfarmNewDeadLetters, eval_time: 45m}

  - name: the disk goes from 2 GiB to 512 MiB to 32 MiB
    interval: 1m
    input_series:
      - {series: 'smartfarm_disk_free_bytes{instance="box"}', values: 2147483648x9 536870912x9 33554432}
    alert_rule_test:
      - {alertname: SmartfarmDiskLow, eval_time: 9m}
      - alertname: SmartfarmDiskLow
        eval_time: 19m
        exp_alerts:
          - exp_labels: {severity: warning, instance: box}
            exp_annotations: {summary: box has 512MiB of disk left.}
      - {alertname: SmartfarmDiskFull, eval_time: 19m}
      - alertname: SmartfarmDiskFull
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: critical, instance: box}
            exp_annotations: {summary: "box refuses new input, since its disk is full."}

  - name: a repair is told for an hour, even one before the first scrape
    interval: 1m
    input_series:
      - {series: 'smartfarm_repaired_documents_total{instance="a"}', values: 0x69 4x70}
      - {series: 'smartfarm_repaired_documents_total{instance="b"}', values: _x70 2x70}
    alert_rule_test:
      - {alertname: SmartfarmStoreRepaired, eval_time: 30m}
      - alertname: SmartfarmStoreRepaired
        eval_time: 75m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations: {summary: "A store lost documents, and a wrote them again from the log."}
          - exp_labels: {severity: warning, instance: b}
            exp_annotations: {summary: "A store lost documents, and b wrote them again from the log."}
      - {alertname: SmartfarmStoreRepaired, eval_time: 135m}

  - name: answers of 2 seconds, then of 45
    interval: 1m
    input_series:
      - {series: smartfarm_answer_seconds_count, values: 0+1x80}
      - {series: smartfarm_answer_seconds_sum, values: 0+2x40 125+45x39}
    alert_rule_test:
      - {alertname: SmartfarmSlowAnswers, eval_time: 40m}
      - alertname: SmartfarmSlowAnswers
        eval_time: 80m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: An answer takes 45s on average.}

  - name: a quarter are declined, then three quarters
    interval: 1m
    input_series:
      - {series: 'smartfarm_answers_total{outcome="quoted"}', values: 0+3x60 181+1x79}
      - {series: 'smartfarm_answers_total{outcome="declined"}', values: 0+1x60 63+3x79}
    alert_rule_test:
      - {alertname: SmartfarmManyDeclines, eval_time: 60m}
      - alertname: SmartfarmManyDeclines
        eval_time: 140m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: 75% of questions are declined. A manual may be missing.}

  - name: one slow, declined question that fell back is not enough
    interval: 1m
    input_series:
      - {series: smartfarm_answer_seconds_count, values: 0x4 1x25}
      - {series: smartfarm_answer_seconds_sum, values: 0x4 60x25}
      - {series: 'smartfarm_answers_total{outcome="declined"}', values: 0x4 1x25}
      - {series: 'smartfarm_degraded_total{part="graph"}', values: 0x4 1x25}
    alert_rule_test:
      - {alertname: SmartfarmSlowAnswers, eval_time: 25m}
      - {alertname: SmartfarmManyDeclines, eval_time: 25m}
      - {alertname: SmartfarmFallbacks, eval_time: 25m}

  - name: fallbacks name their part
    interval: 1m
    input_series:
      - {series: 'smartfarm_degraded_total{part="llm"}', values: 0+1x20}
      - {series: 'smartfarm_degraded_total{part="dense"}', values: 0x20}
    alert_rule_test:
      - alertname: SmartfarmFallbacks
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, part: llm}
            exp_annotations: {summary: Replies are doing without llm.}
