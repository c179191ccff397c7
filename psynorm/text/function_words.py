"""The closed-class words of Chinese, English and Korean, which serve as their stop words.

The usual search-engine lists also drop words such as man, fire and home, which stimuli are full of.
"""

CHINESE = """
    的 地 得 之 所 了 着 著 过 们 吗 呢 吧 啊 呀 啦 嘛 哦 么 等 等等 似的 的话 而已
    我 你 妳 您 他 她 它 牠 咱 我们 你们 他们 她们 它们 咱们 自己 大家 其 其他 其它 其中
    这 那 此 该 某 每 各 这个 那个 这些 那些 这里 那里 这儿 那儿 这样 那样 这么 那么 这种 那种
    这位 那位 这是 那是 每个 一 个 些 一个 一些 一种 一位 一点 一下 所有 任何
    谁 什么 哪 哪个 哪些 哪里 哪儿 怎么 怎样 怎么样 为什么 如何 多少 几
    是 有 不是 就是 都是 也是 还有 会 能 要 可 可以 能够 应该 不会 不能 不要 不 没 没有 未 别
    在 把 被 给 对 从 向 往 到 于 以 为 由 比 将 自 对于 关于 为了 由于 通过 按照 根据 除了
    上 下 中 里 内 前 后 时 之前 之后 以前 以后 之间
    和 与 跟 及 以及 或 或者 还是 而 而且 并 并且 但 但是 可是 不过 然而 却 则 因 因为 所以 因此
    如果 虽然 尽管 即使 只要 只有 无论 不但 不仅 于是 然后
    也 都 就 才 又 再 还 只 只是 很 太 更 最 非常 已 已经 曾 曾经 正 正在 便 亦
"""
ENGLISH = """
    a an the this that these those some any each every either neither no all both another other
    such much many more most few
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his
    himself she her hers herself it its itself they them their theirs themselves
    who whom whose which what when where why how there here
    am is are was were be been being have has had having do does did doing
    will would shall should can cannot could may might must not
    i'm i've i'd i'll we're we've we'd we'll you're you've you'd you'll he's he'd he'll she's
    she'd she'll it's it'll they're they've they'd they'll that's there's who's what's let's
    isn't aren't wasn't weren't haven't hasn't hadn't don't doesn't didn't won't wouldn't
    shouldn't can't couldn't mustn't
    about above across after against along among around as at before behind below beside between
    by down during for from in into of off on onto out over since through to toward towards under
    until up upon with within without
    and or nor but so yet if because although though while whether unless than then
    also just only too very
"""
# Kiwi writes particles and endings with a hyphen, and all of those are stop words.
KOREAN = """
    나 저 너 우리 저희 너희 당신 그 그녀 그들 자기 이 이것 그것 저것 이거 그거 저거 여기 거기 저기
    이런 그런 저런 어느 어떤 무슨 누구 무엇 뭐 어디 언제 왜 한
    것 거 수 등 때 때문 중 데 뿐 하다 되다 있다 없다 않다 아니다 못하다 안 못
    그리고 그러나 그런데 그래서 하지만 그러면 또 또한 또는 및 더 매우 아주 너무
"""
