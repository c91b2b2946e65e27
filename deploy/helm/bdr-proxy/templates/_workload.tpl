{{/*
A ConfigMap and a Deployment, or for an agent a StatefulSet. It takes root, component, name, replicas, settings and pod
(each a list, the later over the earlier), and for an agent its server.
*/}}
{{- define "bdr.workload" -}}
{{- $values := .root.Values -}}
{{- $file := include "bdr.settings" (prepend .settings $values.settings) -}}
{{- $pod := deepCopy $values.pod -}}
{{- range .pod -}}
{{- $pod = mergeOverwrite $pod (deepCopy (default dict .)) -}}
{{- end -}}
{{- $secrets := regexFindAll `"/secrets/[^/"]+/` $file -1 | uniq -}}
{{- $own := dict "app.kubernetes.io/component" .component -}}
{{- with .server -}}
{{- $_ := set $own "bdr-proxy/server" . -}}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .name }}
  labels:
    {{- include "bdr.labels" .root | nindent 4 }}
    {{- toYaml $own | nindent 4 }}
data:
  bdr-proxy.yaml: |
    {{- $file | nindent 4 }}
---
apiVersion: apps/v1
kind: {{ empty .server | ternary "Deployment" "StatefulSet" }}
metadata:
  name: {{ .name }}
  labels:
    {{- include "bdr.labels" .root | nindent 4 }}
    {{- toYaml $own | nindent 4 }}
spec:
  replicas: {{ .replicas }}
  {{- if .server }}
  # A StatefulSet never gives a server two agents. An upgrade replaces none, since a site with no agent takes no writes.
  serviceName: {{ include "bdr.name" .root }}-http
  updateStrategy: {type: OnDelete}
  {{- else }}
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  {{- end }}
  selector:
    matchLabels:
      {{- include "bdr.selector" .root | nindent 6 }}
      {{- toYaml $own | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "bdr.labels" .root | nindent 8 }}
        {{- toYaml (merge (deepCopy $own) (default dict $pod.labels)) | nindent 8 }}
      annotations:
        {{- /* Settings are read once, so a change must replace the pods. */}}
        {{- toYaml (merge (dict "checksum/settings" (sha256sum $file)) (default dict $pod.annotations)) | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # Open transactions get 25 seconds, after a proxy's 5 before it stops.
      terminationGracePeriodSeconds: 40
      {{- range $key := list "securityContext" "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with get $pod $key }}
      {{ $key }}: {{ toJson . }}
      {{- end }}
      {{- end }}
      {{- with $values.image.pullSecrets }}
      imagePullSecrets: {{ toJson . }}
      {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "bdr.selector" .root | nindent 14 }}
              app.kubernetes.io/component: {{ .component }}
      containers:
        - name: bdr-proxy
          image: {{ printf "%s:%s" $values.image.repository (default .root.Chart.AppVersion $values.image.tag) | quote }}
          imagePullPolicy: {{ $values.image.pullPolicy }}
          env:
            - {name: BDR_LOG_FORMAT, value: {{ $pod.logFormat }}}
            {{- range $pod.env }}
            - {{ toJson . }}
            {{- end }}
          ports:
            - {name: http, containerPort: 6080}
            {{- if eq .component "proxy" }}
            - {name: mysql, containerPort: 6033}
          # The Service takes a moment to stop sending new clients.
          lifecycle:
            preStop:
              sleep: {seconds: 5}
            {{- end }}
          startupProbe:
            httpGet: {path: /livez, port: http}
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /livez, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
          resources: {{ toJson $pod.resources }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          # Whole volumes: a subPath would never show a rotated Secret.
          volumeMounts:
            - {name: settings, mountPath: /etc/bdr-proxy, readOnly: true}
            - {name: scratch, mountPath: /tmp}
            {{- range $index, $path := $secrets }}
            - {name: secret-{{ $index }}, mountPath: {{ trimAll "\"" $path | trimSuffix "/" | quote }}, readOnly: true}
            {{- end }}
            {{- range $pod.volumeMounts }}
            - {{ toJson . }}
            {{- end }}
      volumes:
        - {name: settings, configMap: {name: {{ .name }}}}
        - {name: scratch, emptyDir: {}}
        {{- range $index, $path := $secrets }}
        - {name: secret-{{ $index }}, secret: {secretName: {{ base $path | quote }}}}
        {{- end }}
        {{- range $pod.volumes }}
        - {{ toJson . }}
        {{- end }}
{{- end -}}

{{/* It takes root and component. */}}
{{- define "bdr.disruptionBudget" -}}
{{- if .root.Values.disruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ include "bdr.name" .root }}-{{ .component }}
  labels:
    {{- include "bdr.labels" .root | nindent 4 }}
spec:
  maxUnavailable: 1
  # A database outage turns every pod unready, and must not hold up the draining of a node.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "bdr.selector" .root | nindent 6 }}
      app.kubernetes.io/component: {{ .component }}
{{- end }}
{{- end -}}
