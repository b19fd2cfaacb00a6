"""The common providers of keys: their names, and where each lets a user replace a key."""

import re

from seeit.secrets.key import Key

# These are spelled as they are in the names of variables.
PROVIDERS = (
    "openai anthropic claude gemini google github gitlab aws azure stripe slack discord telegram twilio "
    "sendgrid mailgun groq deepseek"
)
# A Google key with one of these in its name pays for a model, and so is never public.
GOOGLES_MODELS = r"(?i)gemini|gen_?ai|generative"
# For each provider, the words that show it in a key's kind or name, and its page for keys.
_PAGES = {
    r"anthropic|claude": "console.anthropic.com/settings/keys",
    r"openrouter": "openrouter.ai/settings/keys",
    r"azure": "portal.azure.com, under the keys of the resource",
    r"openai": "platform.openai.com/api-keys",
    r"gemini": "aistudio.google.com/apikey",
    r"deepseek": "platform.deepseek.com/api_keys",
    r"groq": "console.groq.com/keys",
    r"hugging ?face|hf": "huggingface.co/settings/tokens",
    r"google|gcp|firebase": "console.cloud.google.com/apis/credentials",
    r"aws": "console.aws.amazon.com/iam, under the user's security credentials",
    r"cloudflare": "dash.cloudflare.com/profile/api-tokens",
    r"digital ?ocean": "cloud.digitalocean.com/account/api/tokens",
    r"vercel": "vercel.com/account/tokens",
    r"supabase": "supabase.com/dashboard, under the project's API keys",
    r"github|gh": "github.com/settings/tokens",
    r"gitlab": "gitlab.com/-/user_settings/personal_access_tokens",
    r"npm": "npmjs.com, under Access Tokens",
    r"pypi": "pypi.org/manage/account",
    r"stripe": "dashboard.stripe.com/apikeys",
    r"slack": "api.slack.com/apps",
    r"discord webhook": "Discord, under the channel's integrations",
    r"discord": "discord.com/developers/applications",
    r"telegram": "Telegram, with /revoke to @BotFather",
    r"twilio": "console.twilio.com, under API keys and tokens",
    r"sendgrid": "app.sendgrid.com/settings/api_keys",
    r"resend": "resend.com/api-keys",
}


def where_to_rotate(key: Key) -> str | None:
    """A key's shape shows its provider more surely than its name does, so the shape is tried first."""
    for said in (key.kind, key.name.replace("_", " ")):
        for words, page in _PAGES.items():
            if re.search(rf"(?i)\b(?:{words})\b", said):
                return page
    return None
