"""Invented secrets, and files that only look like them. The keys are built, so that no file holds one."""

import json
from random import Random
from string import ascii_letters, ascii_uppercase, digits


def noise(length, alphabet=ascii_letters + digits):
    return "".join(Random(length).choices(alphabet, k=length))


GITHUB = "gh" + "p_" + noise(36)
AWS_ID = "AK" + "IA" + noise(16, ascii_uppercase)
AWS = f"{AWS_ID},{noise(40)}"
STRIPE = "sk_" + "live_" + noise(24)
SLACK = "xo" + "xb-" + noise(12, digits) + "-" + noise(25)
PLAIN = noise(29) + "7"
PASSWORD = "tidal47Kmarsh9"
DB_PASSWORD = "k3Jd8sLq0Zx7Vb2N"
ENV = f"PASSWORD={PLAIN}\n"
DB_ENV = f"DB_PASSWORD={DB_PASSWORD}\n"
PRIVATE_KEY = f"-----BEGIN PRIVATE KEY-----\n{noise(64)}\n-----END PRIVATE KEY-----\n"
VALUES = (GITHUB, AWS, STRIPE, SLACK, PLAIN, noise(64))

SECRETS = {
    ".env": f"PASSWORD={PLAIN}\n",
    "api/.env.production": f"PASSWORD={PLAIN}\n",
    "deploy/live.env": f"PASSWORD={PLAIN}\n",
    ".envrc": f"export PASSWORD={PLAIN}\n",
    "infra/prod.auto.tfvars": f'password = "{PLAIN}"\n',
    "infra/terraform.tfstate": "{}\n",
    "infra/terraform.tfstate.backup": "{}\n",
    "k8s/02-secrets.yaml": "kind: Secret\n",
    "k8s/staging.kubeconfig": "kind: Config\n",
    "gcp/ci-service-account.json": "{}\n",
    "app/[id] old/server.key": PRIVATE_KEY,
    "docs/notes (copy).txt": f"token: {GITHUB}\n",
    "backup/blob": PRIVATE_KEY,
    "data/clé d'accès.csv": f"id,{AWS}\n",
    "ops/#todo!.txt": f"{STRIPE}\n",
    "ops/a,b{c}.txt": f"{SLACK}\n",
    "ops/star*.log": f"{GITHUB}\n",
    "web/.npmrc": f"//registry.example.org/:_authToken={PLAIN}\n",
    "tools/mcp.json": f'{{"env": {{"API_TOKEN": "{PLAIN}"}}}}\n',
    "-rf/gcp-3f2a.json": json.dumps({"private_key": PRIVATE_KEY}) + "\n",
}
HARMLESS = {
    ".env.example": "PASSWORD=\n",
    "api/.env.sample": "PASSWORD=\n",
    "infra/main.tf": "",
    "infra/prod.tfvars.example": "",
    "k8s/01-deployment.yaml": "",
    "app/i old/page.tsx": "",
    "certs/ca.pem": "-----BEGIN CERTIFICATE-----\n",
    "src/secrets.py": 'HEADER = "-----BEGIN PRIVATE KEY-----"\n',
    "docs/aws.md": "AK" + "IAIOSFODNN7EXAMPLE\n",
    "ops/starling.log": "",
    "ops/a,bc.txt": "",
    ".npmrc": "//registry.example.org/:_authToken=${NPM_TOKEN}\n",
}
