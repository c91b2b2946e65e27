{{/*
Merges a list of settings, the later over the earlier, into one file. It is JSON, which is also YAML, because toYaml
folds long values over several lines.
*/}}
{{- define "bdr.settings" -}}
{{- $settings := dict -}}
{{- range concat . (list (dict "http" "0.0.0.0:6080" "scratch" "/tmp")) -}}
{{- $settings = mergeOverwrite $settings (deepCopy (default dict .)) -}}
{{- end -}}
{{- $_ := required "settings.site is required" $settings.site -}}
{{- $_ := required "settings.backend.user is required" (dig "backend" "user" "" $settings) -}}
{{- if not (or $settings.consul (dig "backend" "address" "" $settings)) -}}
{{- fail "settings.backend.address is required, unless settings.consul names the master" -}}
{{- end -}}
{{- if and $settings.agent (not $settings.consul) -}}
{{- fail "agents need settings.consul" -}}
{{- end -}}
{{- $file := toPrettyJson $settings -}}
{{- $withoutVariables := regexReplaceAll `\$\{\w+\}` $file "" -}}
{{- if regexMatch `"(token|[^"]*password)": ([^"]|"[^"])` $withoutVariables -}}
{{- fail "a password or token in the settings would be stored in a ConfigMap; put it in a Secret, and write password_file: /secrets/NAME/KEY" -}}
{{- end -}}
{{- $file -}}
{{- end -}}
