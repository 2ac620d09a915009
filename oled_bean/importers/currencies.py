"""Currency codes and signs as statements print them."""

import re

from oled_bean.money import places

CODES = frozenset(
    re.findall(
        r"\w+",
        """AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BZD CAD CDF
        CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD GBP GEL GHS GIP GMD GNF GTQ GYD HKD HNL HRK
        HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KRW KWD KYD KZT LAK LBP LKR LRD LSL LTL LVL LYD MAD
        MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR
        RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SLE SOS SRD SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD UYU
        UZS VES VND VUV WST XAF XCD XOF XPF YER ZAR ZMW ZWG""",
    )
)
# Signs and names that mean one currency only, in lower case.
_NAMES = """EUR € euro euros 欧元; GBP £; THB ฿ บาท baht; INR ₹; KRW ₩ 원; NGN ₦; RUB ₽ руб р rur; UAH ₴ грн; TRY ₺ tl;
ILS ₪; VND ₫ đ vnđ; PHP ₱; PLN zł; CZK kč; HUF ft; RON lei; BGN лв; BRL r$; SGD s$ sg$; HKD hk$ 港币 港幣 港元;
USD us$ u$s 美元 米ドル; AUD a$ au$; NZD nz$; CAD c$ ca$; TWD nt$ ntd 新台幣 新臺幣 台幣 臺幣; MXN mx$; MYR rm; IDR rp;
JPY 円 日元 日本円; CNY rmb cnh 人民币 人民幣 人民币元; KES ksh kshs; GHS ₵ gh₵; KZT ₸; GEL ₾; PEN s/; CHF sfr"""
_NAMED = {name: code for code, *names in map(str.split, _NAMES.split(";")) for name in names}
# Signs that several currencies share, and what each means in a country.
_SHARED = {
    "$": "US:USD CA:CAD AU:AUD NZ:NZD SG:SGD HK:HKD TW:TWD MX:MXN AR:ARS CL:CLP CO:COP",
    "¥": "JP:JPY CN:CNY",
    "元": "CN:CNY TW:TWD",
    "kr": "SE:SEK NO:NOK DK:DKK IS:ISK",
    "rs": "IN:INR PK:PKR LK:LKR NP:NPR",
    "r": "ZA:ZAR",
    "fr": "CH:CHF",
}
# Where everyday amounts run to thousands and are printed with no decimals, whatever ISO 4217 allows.
WHOLE = frozenset({"HUF", "IDR", "TWD", "COP", "IRR", "KZT", "UZS", "LAK", "KHR", "MMK", "TZS", "LBP", "MNT", "AMD"})
_IN_TEXT = re.compile(r"[A-Za-z]{0,2}\$|[€£฿₹₩₦₽₴₺₪₫₱¥￥]|บาท|新?[台臺]幣|人民[币幣]|港[币幣元]|美元|円|원$|[^\W\d_]+")


def unit(text: str) -> str | None:
    """A currency's code, or a shared sign such as "$", if the text is nothing else."""
    text = text.strip(" .").replace("￥", "¥")
    if text in CODES:
        return text
    name = text.lower()
    if name == "r" and text != "R":
        return None
    return _NAMED.get(name) or (name if name in _SHARED else None)


def unit_in(text: str) -> str | None:
    """The first currency that a heading or a label mentions."""
    found = (unit(word) for word in _IN_TEXT.findall(text) if word not in ("R", "р", "ALL", "TOP", "đ"))
    return next(filter(None, found), None)


def is_whole(code: str) -> bool:
    return code in WHOLE or not places(code)


def in_country(sign: str, country: str | None) -> str | None:
    return dict(pair.split(":") for pair in _SHARED.get(sign, "").split()).get(country or "")
