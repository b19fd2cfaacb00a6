# Shapes that the scanner's own rules leave out, or take only at one exact length.
rules:
  - id: seeit.aws-access-key-id
    name: AWS access key id, which shows where to look for its secret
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
  - id: seeit.discord-webhook
    name: Discord webhook
    pattern: (https://(?:[a-z]+\.)?discord(?:app)?\.com/api/webhooks/[0-9]{15,22}/[A-Za-z0-9_-]{20,100})
    confidence: high
  - id: seeit.telegram-bot-token
    name: Telegram bot token
    pattern: (?:\b|bot)([0-9]{8,10}:AA[A-Za-z0-9_-]{33})
    confidence: high
  - id: seeit.api-key
    name: API key of DeepSeek, Qwen or another provider of models
    pattern: \b(sk-(?:[0-9a-f]{32}|[A-Za-z0-9]{48}))\b
    confidence: high
  - id: seeit.supabase-secret-key
    name: Supabase secret key, without its project's address beside it
    pattern: \b(sb_secret_[A-Za-z0-9_-]{31})
    confidence: high
