# The English for each word of our marker lexicon, in its use as a marker. Model-written.
因为: because
所以: so
如果: if
的时候: at the time
时: when
当: when
但: but
但是: but
可是: but
然后: then
而: yet
之后: after
以后: after
后: after
也: also
就是: namely
甚至: even
让: so that
而且: moreover
去: (go) to
来: (come) to
为了: in order to
并且: and
并: and
或者: or
或: or
像: like
通过: by
的话: (if so)
虽然: although
不是: not
而是: but rather
还: also
更: even more
用: using
再: then
又: again
为: for
在: at
是: is
就: then
于是: thereupon
只要: as long as
不但: not only
比如: for example
那么: then
而非: and not
还有: and also
那: then
以: so as to
非: not
却: however
尽管: even though
由于: owing to
因此: therefore
即使: even if
不仅: not only
才: only then
只有: only if
每当: whenever
正当: just as
当时: at that time
时候: when
之时: at the time
之际: on the occasion
期间: during
的同时: while
的那一刻: the moment
的时刻: the moment
那一刻: that moment
的过程中: in the course of
过程中: in the course of
当中: amid
之前: before
以前: before
前: before
自从: ever since
等: once
等到: by the time
随着: along with
以来: since
为止: until
首先: first
起初: at first
一开始: at the start
原本: originally
接着: next
紧接着: right after
接下来: next
随后: afterwards
随即: at once
后来: later
此后: after that
而后: and then
继而: and then
其后: after that
从此: from then on
最后: finally
最终: in the end
终于: at last
直到: until
直至: until
到时: by then
与此同时: meanwhile
这时: at this point
此时: at this point
那时: at that time
在此之前: before that
过后: afterwards
一边: while
同时: at the same time
一旦: once
如果说: if
假如: if
假如说: supposing
假设: suppose
假使: if
假若: if
倘若: if
若: if
若是: if
要是: if
万一: in case
唯有: only if
除非: unless
既然: given that
鉴于: in view of
之所以: the reason why
多亏: thanks to
幸亏: luckily
要不是: were it not for
正因为: just because
基于: based on
出于: out of
所以说: so
因而: therefore
从而: thereby
故: hence
以致: with the result that
以致于: with the result that
以至: so much that
以至于: so much that
导致: leading to
致使: causing
造成: causing
使: making
使得: making
令: making
可见: which shows
由此: from this
为此: to this end
这样一来: that way
是因为: is because
原因是: the reason is
缘于: stems from
毕竟: after all
以便: so that
以免: lest
免得: so as not to
省得: so as not to
好让: so that
为的是: in order to
是为了: is in order to
目的是: the aim is
用来: used to
用以: so as to
否则: otherwise
不然: otherwise
要不然: or else
取决于: depends on
结果: as a result
结果是: the result is
虽: though
虽说: though
固然: admittedly
即便: even if
就算: even if
哪怕: even if
纵然: even though
纵使: even if
不管: no matter
无论: no matter
不论: no matter
任凭: no matter
相比: compared with
相较于: compared with
比起: compared with
可: but
然而: however
不过: however
只不过: only
只是: only
反倒: instead
相反: on the contrary
反之: conversely
相比之下: by contrast
另一方面: on the other hand
即便如此: even so
尽管如此: nevertheless
同样: likewise
同样地: likewise
类似: similarly
类似地: similarly
就像: just like
就像是: just like
好像: as if
就好像: just as if
如同: like
正如: just as
仿佛: as if
好比: like
就好比: just like
反而: instead
不仅仅: not only
不只: not only
不只是: not only
不止: not only
不光: not only
不单: not only
除了: apart from
与其: rather than
宁可: would rather
宁愿: would rather
一方面: on the one hand
且: and
以及: as well as
另外: besides
此外: in addition
再者: furthermore
其次: secondly
加上: plus
再加上: on top of that
况且: besides
何况: let alone
甚至于: even
乃至: and even
尤其: especially
尤其是: especially
特别是: in particular
或是: or
或者是: or
或者说: or rather
又或: or again
抑或: or
还是: or, still
而不是: rather than
而不只是: and not just
那就是: that is
也就是: that is
就是说: that is to say
也就是说: that is to say
即: namely
换句话说: in other words
换言之: in other words
意思是: meaning
意味着: which means
相当于: amounts to
比如说: for example
例如: for example
譬如: for instance
比方说: say
举例来说: for example
诸如: such as
如: as, if
包括: including
其中: among them
总之: in short
总而言之: all in all
简而言之: in brief
事实上: in fact
实际上: actually
取而代之: instead
透过: through
运用: using
利用: using
借助: with the help of
借由: by means of
凭着: relying on
靠: relying on
要么: either
从: from
开始: starting
起: onwards
自: since
到: up to
先: first
边: while
便: then
是由于: is owing to
则: then
才能: only then can
只能: can only
必须: must
越: the more
仍: still
仍然: still
都: in any case
一样: alike
似的: as if
那样: that way
而在于: but lies in
并非: is not
并没有: did not
不在于: lies not in
既: both
之外: besides
以外: besides
外: besides
之余: besides
不如: better to
还不如: better to
倒不如: better to
不如说: rather
与其说: not so much
