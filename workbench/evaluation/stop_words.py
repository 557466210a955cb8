"""Words that hold a sentence together and say nothing of its subject."""

_ENGLISH = """
about above across after again against all almost along already also although always am among an and another any
anyone anything are around as at be because been before behind being below between both but by can cannot could did do
does doing done down during each either else enough even ever every few for from further had has have having he her
here hers herself him himself his how however if in into is it its itself just least less many may me might more most
much must my myself neither never no nor not now of off often on once only onto or other others our ours ourselves out
over own per quite rather same shall she should since so some someone something still such than that the their theirs
them themselves then there therefore these they this those though through thus to too toward towards under until up
upon us very via was we were what whatever when where whether which while who whom whose why will with within without
would yet you your yours yourself yourselves
"""
_CONTRACTIONS = "aren couldn didn doesn don hadn hasn haven isn ll mustn re shouldn ve wasn weren wouldn"
_CHINESE = """
的 地 得 了 着 过 是 在 有 和 与 及 或 而 但 也 都 就 还 又 再 才 很 太 更 最 不 没 无 把 被 让 给 对
向 从 到 于 以 为 由 比 跟 之 其 此 该 各 每 某 这 那 哪 我 你 您 他 她 它 谁 吗 呢 吧 啊 呀 哦 嘛 啦
个 些 一 上 下 中 里 内 前 后 时 等 将 已 会 能 要 可 所 则 并 且 却 只 即 如 若 因 来 去 说 我们 你们
他们 她们 它们 咱们 自己 大家 这个 那个 这些 那些 这样 那样 这里 那里 这种 那种 这么 那么 什么 怎么 怎样 为什么
哪里 如何 一个 一些 一种 一样 一直 没有 不是 就是 还是 也是 只是 只有 还有 可以 可能 应该 能够 已经 正在 曾经 非常
十分 比较 因为 所以 因此 但是 可是 不过 然而 虽然 尽管 如果 即使 而且 并且 或者 以及 然后 于是 由于 对于 关于 为了
通过 根据 按照 其中 其他 其它 之一 之间 之前 之后 以前 以后 以上 以下 同时 此外 另外 所有 任何 的话 等等 這 個 們
與 為 於 從 對 還 沒 無 著 過 會 將 讓 給 嗎 裡 後 時 來 說 並 卻 該 我們 你們 他們 這個 那個 這些 這樣
什麼 一個 沒有 因為 已經
"""
STOP_WORDS = (_ENGLISH + _CONTRACTIONS + _CHINESE).split()
