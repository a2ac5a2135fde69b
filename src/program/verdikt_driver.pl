% Runs a Prolog program: its own start-up goals if it has any, else main/0.
:- module(verdikt_driver, []).
:- use_module(verdikt_support).

:- dynamic start_goal/1, loading/0, ran_directive/0, directive_threw/0.

check :-
    current_prolog_flag(argv, Files),
    check_syntax(Files, _),
    halt(0).

run :-
    current_prolog_flag(argv, [Folder|Files]),
    assertz(loading),
    finish_with((load_program(Folder, Files), retractall(loading), start)).

start :- start_goal(_), !, forall(start_goal(Goal), Goal).
start :- current_predicate(user:main/0), !, user:main.
start :- module_property(Module, class(user)), is_own(Module:main), !, Module:main.
start :- ran_directive, !, \+ directive_threw.
start :- throw(format("the program has neither main/0 nor a directive that starts it", [])).

is_own(Module:Goal) :-
    callable(Goal),
    functor(Goal, Name, Arity),
    current_predicate(Module:Name/Arity),
    \+ predicate_property(Module:Goal, imported_from(_)),
    \+ predicate_property(Module:Goal, built_in).

:- multifile user:term_expansion/2.
user:term_expansion(Term, Expanded) :-
    loading,
    directive(Term, Directive),
    loading_own_module(Module),
    expanded(Module:Directive, Expanded).

% While loading, an error or a failure would be only a warning, so start-up goals wait.
expanded(Module:Directive, []) :-
    deferred(Directive, Goal), !,
    assertz(start_goal(Module:Goal)).
expanded(Module:Directive, (:- verdikt_driver:watch(Module:Directive))) :-
    calls(Directive, Goal),
    is_own(Module:Goal), !.

deferred(initialization(Goal), Goal).
deferred(initialization(Goal, main), Goal).
deferred(Goal, Goal) :- calls(Goal, main).
deferred(Goal, Goal) :- start_goal(_), memberchk(Goal, [halt, halt(_)]).

watch(Goal) :-
    assertz(ran_directive),
    catch(Goal, error(Kind, Place), (assertz(directive_threw), throw(error(Kind, Place)))).
