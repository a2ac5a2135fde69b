% Tries every first stone, then every stone that fits a free side.

domino([pedra(A,B)|Rest]) :-
    findall(x, pedra(_,_), [_|ToLay]),
    pedra(A,B),
    opens(A, B, [A], Free),
    lay(ToLay, Free, [pedra(A,B)], Rest).

lay([], _, _, []).
lay([_|ToLay], Free, Used, [Stone|Rest]) :-
    sort(Free, Numbers),
    member(Near, Numbers),
    stone(Near, Far, Stone),
    \+ memberchk(Stone, Used),
    selectchk(Near, Free, Others),
    opens(Near, Far, Others, NowFree),
    lay(ToLay, NowFree, [Stone|Used], Rest).

stone(Near, Far, pedra(Near,Far)) :- pedra(Near,Far).
stone(Near, Far, pedra(Far,Near)) :- pedra(Far,Near), Far \== Near.

% A double leaves two sides free, any other stone one.
opens(N, N, Free, [N,N|Free]) :- !.
opens(_, Far, Free, [Far|Free]).
