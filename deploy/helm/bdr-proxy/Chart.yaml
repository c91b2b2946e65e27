apiVersion: v2
name: bdr-proxy
description: One site's shared proxy, links and agents
type: application
version: 0.1.0
appVersion: 0.1.0-SNAPSHOT
# For the sleep before a proxy stops.
kubeVersion: '>=1.30.0-0'
