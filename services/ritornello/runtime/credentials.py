"""Passwords and tokens in web addresses, which reach no result, message or log."""

import re

# A password that was typed unescaped may hold any sign, but a port is no password.
USER = re.compile(r"(?i)\b((?:https?|grpcs?|rediss?|socks\w*):/{1,2})(?:[^\s/@:]*:(?!\d+[/?#])\S*|[^\s/?#]*)@")
SECRET_NAMES = r"token|key|secret|passw(?:or)?d|pass|pwd|sig(?:nature)?|auth\w*|credential|session(?:id)?|jwt|code"
SECRET_PARAMETER = re.compile(rf"(?i)([?&;#][\w.-]{{0,40}}?(?:{SECRET_NAMES})=)[^&\s#]*")


def without_credentials(text: str) -> str:
    if ":/" not in text:
        return text
    return SECRET_PARAMETER.sub(r"\1…", USER.sub(r"\1", text))
