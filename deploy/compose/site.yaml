# Both sites' settings. compose.yaml sets the variables.
site: ${SITE}
listen: 0.0.0.0:6033
http: 0.0.0.0:6080
backend:
  address: ${SITE}-db:3306
  user: bdr
  password: ${BDR_PASSWORD}
links:
  - site: ${OTHER_SITE}
    address: ${OTHER_SITE}-db:3306
    user: bdr
    password: ${BDR_PASSWORD}
