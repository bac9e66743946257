"""Strings that input tools are known to get wrong."""

import string

MARKS = string.punctuation

ONE_LINE = {
    "plain": "Hello, World 42",
    "one character": "x",
    "one accent": "é",
    "repeats": "aaaaAAAA1111!!!!    zz",
    "alternating case": "aBcDeFgHiJkLmNoPqRsTuVwXyZ",
    "outer spaces": "  two before and after  ",
    "punctuation run": MARKS,
    "punctuation reversed": MARKS[::-1],
    "punctuation doubled": "".join(mark * 2 for mark in MARKS),
    "punctuation in words": "".join(f"a{mark}b" for mark in MARKS),
    "punctuation in capitals": "".join(f"A{mark}B" for mark in MARKS),
    "punctuation in numbers": "".join(f"1{mark}2" for mark in MARKS),
    "punctuation before words": " ".join(f"{mark}a" for mark in MARKS),
    "punctuation after words": " ".join(f"a{mark}" for mark in MARKS),
    "punctuation alone": " ".join(MARKS),
    "dead-key look-alikes": "^a `e ~n 'c \"u ´o ¨i",
    "url": "https://example.org/a_b-c?x=1&y=%20#top",
    "shell": "echo \"$HOME\" | grep -E '^/(a|b)*' > /dev/null; `id` \\n",
    "markup": '<b>&amp;</b> {"k": [1, null]}',
    "option": "--help -x",
    "french": "Où est passé l'été, Noël ? Ça, c'est sûr : œuf",
    "german": "Größenwahn: ÄÖÜ äöü ß ẞ yz YZ",
    "vietnamese": "Tiếng Việt rất đẹp",
    "turkish": "İstanbul ıi ğş",
    "combining": "e\u0301 a\u0308 n\u0303 o\u0323\u0302 Z\u0351\u036b",
    "russian": "Съешь же ещё этих мягких французских булок",
    "greek": "Ξεσκεπάζω την ψυχοφθόρα βδελυγμία",
    "chinese": "你好，世界。汉字與漢字",
    "japanese": "こんにちは、カタカナとｶﾀｶﾅ",
    "korean": "안녕하세요 한글",
    "hebrew": "שָׁלוֹם עולם",
    "arabic": "مرحبا بالعالم ١٢٣",
    "arabic ligature": "\ufefb \ufef7",
    "both directions": "abc \u200fשלום\u200e 123 مرحبا def",
    "hindi": "नमस्ते दुनिया क्षि",
    "thai": "สวัสดีชาวโลก น้ำ",
    "symbols": "€ £ ¥ © ™ ± × ÷ → ∑ ≠ … – — “q” ‘s’ ‹ › 〈 〉",
    "odd spaces": "a\u00a0b\u2009c\u3000d\u200be\u00adf",
    "emoji": "ok 😀🎉 done",
    "emoji sequences": "👨‍👩‍👧‍👦 👍🏽 🇯🇵 ❤️ 1️⃣",
    "beyond 16 bits": "𝒳 𠮷 𐍈",
    "300 distinct": "".join(chr(0x4E00 + 7 * number) for number in range(300)),
}
SEVERAL_LINES = {
    "lines": "first\nsecond\nthird",
    "blank lines": "\none\n\n\ntwo\n",
    "tabs": "a\tb\t\tc",
    "code": 'def f(x):\n\treturn {"é": x}  # 😀\n',
    "100 KB": "".join(f"{number:05} The quick brown fox, née 狐, jumps.\n" for number in range(2400)),
}
CORPUS = ONE_LINE | SEVERAL_LINES
