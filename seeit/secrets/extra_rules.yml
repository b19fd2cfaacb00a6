# Shapes that the scanner's own rules leave out, or take only at one exact length.
rules:
  - id: seeit.aws-access-key
    name: AWS access key, without its secret beside it
    pattern: \b(A[KS]IA[A-Z0-9]{16})\b
    confidence: high
  - id: seeit.google-client-secret
    name: Google client secret
    pattern: \b(GOCSPX-[A-Za-z0-9_-]{28})
    confidence: high
  - id: seeit.kubernetes-client-key
    name: Kubernetes client key
    pattern: 'client-key-data: {0,8}([A-Za-z0-9+/]{20,})'
    confidence: high
  - id: seeit.openai-api-key
    name: OpenAI API key
    pattern: \b(sk-(?:proj|svcacct|admin)-[A-Za-z0-9_-]{32,})
    confidence: high
  - id: seeit.anthropic-api-key
    name: Anthropic API key or OAuth token
    pattern: \b(sk-ant-[a-z]{3,5}[0-9]{2}-[A-Za-z0-9_-]{32,})
    confidence: high
  - id: seeit.private-key
    name: PuTTY private key
    pattern: 'Private-Lines: [0-9]{1,3}\s{1,2}([A-Za-z0-9+/=]{32,})'
    confidence: high
