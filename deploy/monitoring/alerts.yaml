# Alert rules for Prometheus. docs/monitoring.md says what to do about each.
# Sites are taken to belong together if they share a namespace label, or have none.
groups:
  - name: bdr-proxy-processes
    rules:
      - alert: BdrProcessDown
        expr: |
          (up == 0) * on (job, instance) group_left (site) last_over_time(bdr_site_info[1d])
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} at {{ $labels.site }} does not answer scrapes"
      - alert: BdrNotReady
        expr: |
          (bdr_ready == 0 unless bdr_site_drained == 1) * on (job, instance) group_left (site) bdr_site_info
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} at {{ $labels.site }} is not ready"
      - alert: BdrSiteDrained
        expr: |
          max by (namespace, site) (bdr_site_drained * on (job, instance) group_left (site) bdr_site_info) == 1
        for: 2h
        labels: {severity: warning}
        annotations:
          summary: "The site {{ $labels.site }} has been drained for two hours"
      - alert: BdrTwoPrimaries
        expr: |
          count by (namespace) (
            max by (namespace, site) (bdr_role{role="primary"} * on (job, instance) group_left (site) bdr_site_info) == 1
          ) > 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "More than one site is the primary"
      - alert: BdrWritesHeld
        expr: |
          (bdr_backend_state{state="open"} == 0) * on (job, instance) group_left (site) bdr_site_info
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} at {{ $labels.site }} has no server that takes writes"
      - alert: BdrLookupsFailing
        expr: |
          (rate(bdr_dns_lookup_failures_total[5m]) > rate(bdr_dns_lookups_total[5m]) / 2)
          * on (job, instance) group_left (site) bdr_site_info
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} at {{ $labels.site }} cannot look up its database"
      - alert: BdrLossySwitchover
        expr: |
          max by (namespace, site) (
            increase(bdr_switchovers_lossy_total[1h]) * on (job, instance) group_left (site) bdr_site_info
          ) > 0
        labels: {severity: critical}
        annotations:
          summary: "A switchover at {{ $labels.site }} left transactions behind"
  - name: bdr-proxy-links
    rules:
      - alert: BdrLinkStopped
        expr: |
          (bdr_link_state{state="stopped"} == 1 and on (job, instance, source) bdr_link_working == 1)
          * on (job, instance) group_left (site) bdr_site_info
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "The link from {{ $labels.source }} to {{ $labels.site }} has stopped"
      - alert: BdrLinkDisconnected
        expr: |
          (bdr_link_state{state="disconnected"} == 1 and on (job, instance, source) bdr_link_working == 1)
          * on (job, instance) group_left (site) bdr_site_info
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The link from {{ $labels.source }} to {{ $labels.site }} cannot reach its source"
      - alert: BdrLinkNotRun
        expr: |
          max by (namespace, site, source) (bdr_link_working * on (job, instance) group_left (site) bdr_site_info) == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "No process runs the link from {{ $labels.source }} to {{ $labels.site }}"
      - alert: BdrLinkPaused
        expr: |
          (bdr_link_state{state="paused"} == 1 and on (job, instance, source) bdr_link_working == 1)
          * on (job, instance) group_left (site) bdr_site_info
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The link from {{ $labels.source }} to {{ $labels.site }} has been paused for an hour"
      - alert: BdrLinkLagging
        expr: |
          (bdr_link_lag_seconds > 60 and on (job, instance, source) bdr_link_working == 1
            and on (job, instance, source) bdr_link_state{state="running"} == 1)
          * on (job, instance) group_left (site) bdr_site_info
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.site }} is over a minute behind {{ $labels.source }}"
      - alert: BdrLinkNearPurge
        expr: |
          (bdr_link_purge_margin_seconds < bdr_link_lag_seconds and on (job, instance, source) bdr_link_working == 1)
          * on (job, instance) group_left (site) bdr_site_info
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.source }} may soon purge a binlog that {{ $labels.site }} needs"
      - alert: BdrManyConflicts
        expr: |
          sum by (namespace, site, source) (
            increase(bdr_link_conflicts_total[15m]) * on (job, instance) group_left (site) bdr_site_info
          ) > 100
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.site }} and {{ $labels.source }} keep writing the same rows"
  - name: bdr-proxy-election
    rules:
      - alert: BdrConsulUnreachable
        expr: |
          min by (namespace, site) (bdr_consul_reachable * on (job, instance) group_left (site) bdr_site_info) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Processes at {{ $labels.site }} cannot reach Consul"
      - alert: BdrClusterDocumentInvalid
        expr: |
          min by (namespace, site) (bdr_consul_document_valid * on (job, instance) group_left (site) bdr_site_info) == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The cluster document cannot be used at {{ $labels.site }}"
      - alert: BdrSiteHasNoMaster
        expr: |
          max by (namespace, site) (bdr_site_has_master * on (job, instance) group_left (site) bdr_site_info) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "The site {{ $labels.site }} has no master"
      - alert: BdrMasterAlone
        expr: |
          (bdr_agent_semi_synchronous == 0 and on (job, instance) bdr_agent_master == 1)
          * on (job, instance) group_left (site) bdr_site_info
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "No replica acknowledges the commits of the master of {{ $labels.site }}"
      - alert: BdrServerKeptOut
        expr: |
          (bdr_agent_kept_out == 1) * on (job, instance) group_left (site) bdr_site_info
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The server of {{ $labels.instance }} at {{ $labels.site }} cannot become the master"
