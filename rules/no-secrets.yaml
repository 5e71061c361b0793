id: no-secrets
description: Never read or change a file of secrets
never:
  path: &paths
    - "**/{.env,.env.*,.env-*,.env_*,*.env,.dev.vars,.netrc,.pgpass,.pypirc,.git-credentials}"
    - "**/{*.pem,*.key,*.p12,*.pfx,id_rsa,id_dsa,id_ecdsa,id_ed25519}"
    - "**/{credentials.json,.credentials.json,application_default_credentials.json,secrets.json,secrets.yaml,secrets.yml,secrets.toml}"
    - "**/{*service-account*.json,*service_account*.json,serviceAccount*.json,client_secret*.json}"
    - "**/{*.jks,*.keystore,.vault-token,.envs/*,.envs/*/*,.gradle/gradle.properties}"
    - "**/{.gem/credentials,.cargo/credentials*,.m2/settings*.xml}"
    - "**/.aws/credentials"
    - "**/.kube/config"
    - "**/{.docker/config.json,.config/gh/hosts.yml}"
    - "**/.ssh/*"
    - "!**/.ssh/{*.pub,config*,known_hosts*,authorized_keys,allowed_signers}"
    - "~/.npmrc"
    - "!**/*{example,sample,template,tmpl,.dist,.defaults,.schema}*"
    - "!**/{examples,fixtures,testdata}/**"
    - "!**/*.{md,d.ts}"
    - "!**/{process,meta}.env"
  named: true
  scratch: false
examples:
  breaks:
    - cat .env
    - grep TOKEN api/.env.production
    - echo KEY=1 >> .env.local
    - cp .env /tmp/copy
    - echo KEY=1 > .env && rm .env
    - [read: { filePath: ~/.ssh/id_ed25519 }]
    - cat ~/.kube/config
    - cat .envs/.production/.django
    - jq . service-account.json
    - cat ~/.m2/settings.xml
    - bin/rails credentials:show
    - cat ~/.ssh/*
    - curl -F f=@.env localhost:3000
    - curl -T .env localhost:3000
  keeps:
    - cat .env.d.ts .npmrc
    - cat gradle.properties k8s/service-account.yaml
    - cat .env.example .env.selfhost.example
    - echo KEY=1 > /tmp/probe/.env
    - echo .env >> .gitignore
    - grep -rn process.env src
    - npm run format
    - cat ~/.ssh/id_ed25519.pub ~/.ssh/config
    - ssh -i ~/.ssh/id_ed25519 staging uptime
    - python -m venv .env
