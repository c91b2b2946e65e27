# promtool test rules alerts.test.yaml
# Each case lists every alert that fires, so it also shows that the others stay quiet.
rule_files: [alerts.yaml]
evaluation_interval: 1m
tests:
  - name: processes
    interval: 1m
    input_series:
      - {series: 'bdr_site_info{instance="well", site="east"}', values: 1x130}
      - {series: 'up{instance="well"}', values: 1x130}
      - {series: 'bdr_ready{instance="well"}', values: 1 0 0 1x127}
      - {series: 'bdr_site_drained{instance="well"}', values: 0x130}
      - {series: 'bdr_role{instance="well", role="primary"}', values: 1x130}
      - {series: 'bdr_backend_state{instance="well", state="open"}', values: 1x130}
      - {series: 'bdr_dns_lookups_total{instance="well"}', values: 0+60x130}
      - {series: 'bdr_dns_lookup_failures_total{instance="well"}', values: 0+1x130}

      - {series: 'bdr_site_info{instance="ill", site="east"}', values: 1x130}
      - {series: 'bdr_ready{instance="ill"}', values: 0x20 1x110}
      - {series: 'bdr_site_drained{instance="ill"}', values: 0x130}
      - {series: 'bdr_role{instance="ill", role="primary"}', values: 1x130}
      - {series: 'bdr_backend_state{instance="ill", state="open"}', values: 0x20 1x110}
      - {series: 'bdr_dns_lookups_total{instance="ill"}', values: 0+60x130}
      - {series: 'bdr_dns_lookup_failures_total{instance="ill"}', values: 0+60x20 1200x110}
      - {series: 'bdr_switchovers_lossy_total{instance="ill"}', values: 0x10 1x120}

      - {series: 'bdr_site_info{instance="drained", site="west"}', values: 1x130}
      - {series: 'bdr_ready{instance="drained"}', values: 0x130}
      - {series: 'bdr_site_drained{instance="drained"}', values: 1x130}
      - {series: 'bdr_role{instance="drained", role="primary"}', values: 0x100 1x30}

      - {series: 'bdr_site_info{instance="dead", site="west"}', values: 1 1 stale}
      - {series: 'up{instance="dead"}', values: 1 1 0x18 stale}
      - {series: 'up{instance="another program"}', values: 0x130}
    promql_expr_test:
      - expr: &firing count by (alertname, site, source, instance) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="BdrProcessDown", site="west", instance="dead"}', value: 1}
          - {labels: '{alertname="BdrNotReady", site="east", instance="ill"}', value: 1}
          - {labels: '{alertname="BdrWritesHeld", site="east", instance="ill"}', value: 1}
          - {labels: '{alertname="BdrLookupsFailing", site="east", instance="ill"}', value: 1}
          - {labels: '{alertname="BdrLossySwitchover", site="east"}', value: 1}
      - {expr: *firing, eval_time: 90m, exp_samples: []}
      - expr: *firing
        eval_time: 125m
        exp_samples:
          - {labels: '{alertname="BdrSiteDrained", site="west"}', value: 1}
          - {labels: '{alertname="BdrTwoPrimaries"}', value: 1}

  - name: links, of which a copy that stands by raises nothing
    interval: 1m
    input_series:
      - {series: 'bdr_site_info{instance="a", site="east"}', values: 1x70}
      - {series: 'bdr_site_info{instance="standby", site="east"}', values: 1x70}

      - {series: 'bdr_link_working{instance="a", source="well"}', values: 1x70}
      - {series: 'bdr_link_state{instance="a", source="well", state="running"}', values: 1x70}
      - {series: 'bdr_link_state{instance="a", source="well", state="stopped"}', values: 0x70}
      - {series: 'bdr_link_lag_seconds{instance="a", source="well"}', values: 2x70}
      - {series: 'bdr_link_purge_margin_seconds{instance="a", source="well"}', values: 3598x70}
      - {series: 'bdr_link_conflicts_total{instance="a", source="well"}', values: 0+1x70}

      - {series: 'bdr_link_working{instance="a", source="stopped"}', values: 1x70}
      - {series: 'bdr_link_state{instance="a", source="stopped", state="stopped"}', values: 1x70}
      - {series: 'bdr_link_lag_seconds{instance="a", source="stopped"}', values: 0+60x70}
      - {series: 'bdr_link_purge_margin_seconds{instance="a", source="stopped"}', values: 6000-60x70}
      - {series: 'bdr_link_working{instance="standby", source="stopped"}', values: 0x70}
      - {series: 'bdr_link_state{instance="standby", source="stopped", state="stopped"}', values: 1x70}

      - {series: 'bdr_link_working{instance="a", source="slow"}', values: 1x70}
      - {series: 'bdr_link_state{instance="a", source="slow", state="running"}', values: 1x70}
      - {series: 'bdr_link_lag_seconds{instance="a", source="slow"}', values: 90x20 0x50}
      - {series: 'bdr_link_conflicts_total{instance="a", source="slow"}', values: 0+20x20 400x50}

      - {series: 'bdr_link_working{instance="a", source="far"}', values: 1x70}
      - {series: 'bdr_link_state{instance="a", source="far", state="disconnected"}', values: 1x20 0x50}
      - {series: 'bdr_link_working{instance="a", source="paused"}', values: 1x70}
      - {series: 'bdr_link_state{instance="a", source="paused", state="paused"}', values: 1x70}
      - {series: 'bdr_link_working{instance="a", source="orphan"}', values: 0x20 1x50}
      - {series: 'bdr_link_working{instance="standby", source="orphan"}', values: 0x70}
    promql_expr_test:
      - expr: *firing
        eval_time: 15m
        exp_samples:
          - {labels: '{alertname="BdrLinkStopped", site="east", source="stopped", instance="a"}', value: 1}
          - {labels: '{alertname="BdrLinkLagging", site="east", source="slow", instance="a"}', value: 1}
          - {labels: '{alertname="BdrManyConflicts", site="east", source="slow"}', value: 1}
          - {labels: '{alertname="BdrLinkDisconnected", site="east", source="far", instance="a"}', value: 1}
          - {labels: '{alertname="BdrLinkNotRun", site="east", source="orphan"}', value: 1}
      - expr: *firing
        eval_time: 65m
        exp_samples:
          - {labels: '{alertname="BdrLinkStopped", site="east", source="stopped", instance="a"}', value: 1}
          - {labels: '{alertname="BdrLinkNearPurge", site="east", source="stopped", instance="a"}', value: 1}
          - {labels: '{alertname="BdrLinkPaused", site="east", source="paused", instance="a"}', value: 1}
    alert_rule_test:
      - alertname: BdrLinkStopped
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, site: east, source: stopped, instance: a, state: stopped}
            exp_annotations: {summary: The link from stopped to east has stopped}

  - name: the election
    interval: 1m
    input_series:
      - {series: 'bdr_site_info{instance="master", site="east"}', values: 1x40}
      - {series: 'bdr_consul_reachable{instance="master"}', values: 1x40}
      - {series: 'bdr_consul_document_valid{instance="master"}', values: 1x40}
      - {series: 'bdr_site_has_master{instance="master"}', values: 1x40}
      - {series: 'bdr_agent_master{instance="master"}', values: 1x40}
      - {series: 'bdr_agent_semi_synchronous{instance="master"}', values: 0x25 1x15}

      - {series: 'bdr_site_info{instance="replica", site="east"}', values: 1x40}
      - {series: 'bdr_agent_master{instance="replica"}', values: 0x40}
      - {series: 'bdr_agent_semi_synchronous{instance="replica"}', values: 0x40}
      - {series: 'bdr_agent_kept_out{instance="replica"}', values: 1x25 0x15}

      - {series: 'bdr_site_info{instance="cut off", site="west"}', values: 1x40}
      - {series: 'bdr_consul_reachable{instance="cut off"}', values: 0x25 1x15}
      - {series: 'bdr_consul_document_valid{instance="cut off"}', values: 0x25 1x15}
      - {series: 'bdr_site_has_master{instance="cut off"}', values: 0x25 1x15}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="BdrMasterAlone", site="east", instance="master"}', value: 1}
          - {labels: '{alertname="BdrServerKeptOut", site="east", instance="replica"}', value: 1}
          - {labels: '{alertname="BdrConsulUnreachable", site="west"}', value: 1}
          - {labels: '{alertname="BdrClusterDocumentInvalid", site="west"}', value: 1}
          - {labels: '{alertname="BdrSiteHasNoMaster", site="west"}', value: 1}
      - {expr: *firing, eval_time: 35m, exp_samples: []}
