"""Ed25519 keys and signatures as text. The private key exists on disk only under a passphrase."""

import base64
import functools
import hashlib
import os
import unicodedata
from typing import TYPE_CHECKING

from oled_bean.errors import Invalid

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
    from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

SHORTEST_PASSPHRASE = 8
_PREFIX = "ed25519:"
_SALT_BYTES = 16
_NONCE = bytes(12)  # each salt, and so each cipher key, encrypts once


def generate(passphrase: str) -> tuple[str, str]:
    """A new public key, and its private key sealed under the passphrase."""
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    if len(passphrase) < SHORTEST_PASSPHRASE:
        hint = "use several words: whoever can read the config can try guesses at leisure"
        raise Invalid(f"the passphrase must have at least {SHORTEST_PASSPHRASE} characters", hint)
    private, salt = Ed25519PrivateKey.generate(), os.urandom(_SALT_BYTES)
    public = _PREFIX + _encoded(private.public_key().public_bytes_raw())
    sealed = _cipher(passphrase, salt).encrypt(_NONCE, private.private_bytes_raw(), public.encode())
    return public, _encoded(salt + sealed)


def unlock(public: str, sealed: str, passphrase: str) -> Ed25519PrivateKey:
    from cryptography.exceptions import InvalidTag
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

    raw = _decoded(sealed)
    try:
        seed = _cipher(passphrase, raw[:_SALT_BYTES]).decrypt(_NONCE, raw[_SALT_BYTES:], public.encode())
    except InvalidTag:
        hint = "try again; if you are sure of it, the key in the config is not the one that you made"
        raise Invalid("the passphrase does not unlock the key, so nothing was changed", hint) from None
    return Ed25519PrivateKey.from_private_bytes(seed)


def sign(private: Ed25519PrivateKey, message: bytes) -> str:
    return _encoded(private.sign(message))


@functools.lru_cache(maxsize=4096)  # a waiting agent asks the same thing over and over
def verifies(public: str, signature: str, message: bytes) -> bool:
    from cryptography.exceptions import InvalidSignature
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey

    try:
        Ed25519PublicKey.from_public_bytes(_decoded(public.removeprefix(_PREFIX))).verify(_decoded(signature), message)
    except InvalidSignature, ValueError:
        return False
    return True


def checked(public: str) -> str:
    """A public key that somebody typed."""
    if not public.startswith(_PREFIX) or len(_decoded(public.removeprefix(_PREFIX))) != 32:
        raise Invalid(f"{public!r} is not a public key", f"give the `{_PREFIX}…` text that `oled gate init` printed")
    return public


def fingerprint(public: str) -> str:
    return "SHA256:" + _encoded(hashlib.sha256(_decoded(public.removeprefix(_PREFIX))).digest()).rstrip("=")


def _cipher(passphrase: str, salt: bytes) -> ChaCha20Poly1305:
    from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305
    from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

    typed = unicodedata.normalize("NFKC", passphrase).encode(errors="surrogatepass")
    return ChaCha20Poly1305(Scrypt(salt, length=32, n=2**17, r=8, p=1).derive(typed))


def _encoded(raw: bytes) -> str:
    return base64.b64encode(raw).decode()


def _decoded(text: str) -> bytes:
    try:
        return base64.b64decode(text, validate=True)
    except ValueError:
        return b""
