{{/* Short enough for a component's suffix, and for a Service's name. */}}
{{- define "bdr.name" -}}
{{- $name := contains "bdr" .Release.Name | ternary .Release.Name (printf "%s-bdr" .Release.Name) -}}
{{- if gt (len $name) 40 -}}
{{- $name = printf "%s-%s" (trunc 33 $name) (sha256sum $name | trunc 6) -}}
{{- end -}}
{{- $name | replace "." "-" -}}
{{- end -}}

{{- define "bdr.selector" -}}
app.kubernetes.io/name: bdr-proxy
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "bdr.labels" -}}
{{ include "bdr.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}
