"""Recognise the questions that ask about the participant, so that their answers can be dropped.

The patterns must not catch stimuli. "Please enter your name" is personal, but the frame "She could
not remember his name" is not.
"""

import re
from collections.abc import Sequence

import regex

from psynorm.text.script import simplified

# What tells one participant from all others. A name does not: two people may share one.
_IDENTIFIER = (
    r"(?:prolific|m?turk|mechanical turk|worker|sona|participant|subject|student|user)"
    r"(?: worker)? ?(?:p?id|number|code|name)|p?id|e ?mail(?: address)?"
    r"|(?:tele|cell ?|mobile )?phone(?: number)?|mobile(?: number)?"
    r"|学号|工号|被试编?号|手机号码?|(?:联系)?电话(?:号码)?|联系方式|电?子?邮箱(?:地址)?"
    r"|电子邮件(?:地址)?|用户名|身份证号?码?|(?:微信|qq|支付宝|银行卡)[账帐]?[号户]码?|支付宝|微信"
)
_OTHER_DETAIL = (
    r"(?:(?:first|(?:first and )?last|full|given|family|sur|nick) ?)?name"
    r"|initials|signature|age|gender|sex"
    r"|(?:date|year|place) of birth|birth ?(?:day|date|year|place)|ip(?: address)?"
    r"|(?:home |postal |mailing )?address|(?:zip|post|postal) ?code|location|latitude|longitude"
    r"|city|country|home ?town|nationality|ethnicity|occupation|(?:native|first) languages?"
    r"|mother tongue|education|handedness|consent|利手"
    r"|(?:completion|survey) ?code|comments?|feedback"
    r"|姓名|名字|昵称|签名|年龄|性别|出生(?:日期|年月日?|年份|地)|生日|(?:家庭|详细)?[地住]址"
    r"|籍贯|民族|母语|(?:就读|所在)?(?:学校|学院|院系|单位|专业)|年级|班级|学历|职业|(?:所在)?(?:地区|城市|省份)|地理位置"
)
_ASKING = (
    r"(?:(?:please|kindly|what|which|enter|type|write|provide|give|paste|state|indicate|select|leave"
    r"|confirm|if you|to receive|for payment)\b.{0,80}?\b)?your (?:\w+ ){0,3}?"
    r"|(?:please )?(?:enter|type|provide|paste) |(?:participant|subject|respondent|contact)s? "
    r"|(?:.{0,30}请问?(?:填写|输入|留下|提供|选择|写下)|请问)?(?:[您你]的?.{0,3}?|被试)?"
)
# After the detail: perhaps a second one, then the end or an aside such as "(for payment)".
_ENDING = r"(?: ?(?:and|or|[和及与或、/])? ?(?:{detail}))*(?: here| below|是什么|是多少|[是为])? ?"
_ASIDE = (
    r"(?:\d*\.?|[(（\[:：?？*].*|[,，] ?(?:以便|用于|方便).*|(?: so that| for| to|\.) [^_]*|_+)"
)
_DETAIL = f"{_IDENTIFIER}|{_OTHER_DETAIL}"
_REQUEST = re.compile(
    rf"(?:{_ASKING})(?:(?P<identifier>{_IDENTIFIER})|{_OTHER_DETAIL})"
    rf"{_ENDING.format(detail=_DETAIL)}{_ASIDE}"
)
_OTHER_REQUEST = re.compile(
    rf"(?:how old are you|where do you live|where were you born|(?:do you have )?any comments)\b.*"
    rf"|.{{0,4}}(?:{_DETAIL})[:：]"
)
_PLATFORM_ID = re.compile(r"\b(?:prolific|mturk|worker|sona) ?p?id\b")
# An e-mail address, an IP address, a Prolific id, a Turk worker id, or a long number.
_IDENTIFYING = re.compile(
    r"[^@\s]+@[^@\s]+\.\w+|\d{1,3}(\.\d{1,3}){3}\b.*|[0-9a-f]{24}|A(?=.*\d)[0-9A-Z]{11,20}"
    r"|\+?(\d[ -]?){8,18}[\dXx]"
)
# Other questions about the participant. These are harder to tell from stimuli such as "Did you see
# the cat?", so they are set aside only once the key and the items have had their say.
_BACKGROUND = (
    r"education|degree|proficien\w+|fluen\w+|native|speaker|languages?|english|bilingual|dialect"
    r"|handed\w*|vision|dyslexi\w+|grow up|born|consent|participat\w+|study|survey|experiment"
    r"|questionnaire|task|sentences|years old"
    r"|学历|教育程度|受教育|水平|母语|方言|普通话|用手|利手|视力|省份|来自|周岁|参加|参与|实验|问卷|句子"
)
_ABOUT_THE_PARTICIPANT = regex.compile(
    rf"(?i)^(?=.*\b(?:{_BACKGROUND})\b)(?:"
    r"(?:how|what|which|where|when|do|did|are|is|have|was|please)\b.*\byour?\b"
    r"|i (?:agree|consent|confirm|have read)\b"
    r"|(?:highest|years of|level of|number of)\b[^.]*$"
    r"|(?:\w+ )?(?:education|proficiency|fluency|handedness)(?: level)?(?: \(.*\))?[:_ ]*$)"
    rf"|^(?:\d+\.)?(?:请问)?(?:您|你的|你是否|是否|我同意|本人).*(?:{_BACKGROUND})"
    rf"|^\p{{Han}}{{0,3}}(?:{_BACKGROUND})[:：]"
)
_LONGEST_REQUEST = 300
_ANSWERS_SAMPLED = 50


def asks_for_identifier(label: str) -> bool:
    """True for a question whose answer tells who took part, such as "Your Prolific ID"."""
    request = _REQUEST.fullmatch(plain := _plain(label))
    return bool((request and request["identifier"]) or _PLATFORM_ID.search(plain))


def asks_about_background(text: str) -> bool:
    """True for a question such as "How many years of education have you had?"."""
    return bool(_ABOUT_THE_PARTICIPANT.search(text))


def is_personal(label: str, answers: Sequence[str]) -> bool:
    """Judge a question by its text or id, and by whether its answers look like contact details."""
    plain = _plain(label)
    if _REQUEST.fullmatch(plain) or _OTHER_REQUEST.fullmatch(plain) or _PLATFORM_ID.search(plain):
        return True
    sample = answers[:_ANSWERS_SAMPLED]
    found = sum(bool(_IDENTIFYING.fullmatch(each.strip()[:100])) for each in sample)
    return found > len(sample) / 2


def _plain(label: str) -> str:
    """Drop a question's number, case and joiners. A blank (___) stays, since frames have one."""
    words = re.sub(r"^\d+[.、)]|(?:[\s-]|(?<!_)_(?!_))+", " ", label[:_LONGEST_REQUEST])
    return simplified(words.casefold().strip(" 。"))
