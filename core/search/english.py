"""What search knows about English. Other languages are matched word for word."""

from __future__ import annotations


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _pairs(text: str) -> dict[str, str]:
    groups = (group.split(":") for group in text.split())
    return {form: usual for usual, forms in groups for form in forms.split(",")}


#: Words that say nothing about a topic. They are indexed, and searched for only when a query
#: has no others.
STOP_WORDS = word_set("""
    a about above after again against all also am an and any anything are as at be because been
    before being below between both but by ca can cannot could d did do does doing done down during
    each either else etc ever few for from further had has have having he her here hers herself
    him himself his how i if in into is it its itself just ll m many may me might more most much
    must my myself neither no nor not of off on once only onto or other our ours ourselves out
    over own re s same shall she should so some something such t than that the their theirs them
    themselves then there these they this those through to too under until up upon us ve very via
    was we were what when where whether which while who whom whose why will with within without wo
    would yet you your yours yourself yourselves dont doesnt didnt cant isnt whats im ive
""")

#: Forms that no suffix rule joins: irregular words, British spellings, and the abbreviations
#: that programmers use for whole words. Each group is "usual:other,forms".
USUAL_FORM = _pairs("""
    begin:began,begun break:broke,broken bring:brought build:built buy:bought catch:caught
    child:children choose:chose,chosen come:came draw:drew,drawn drive:drove,driven eat:ate,eaten
    fall:fell,fallen feel:felt find:found fly:flew,flown forget:forgot,forgotten
    freeze:froze,frozen get:got,gotten give:gave,given go:went,gone,goes grow:grew,grown hang:hung
    hear:heard hide:hid,hidden hold:held keep:kept know:knew,known lose:lost make:made mean:meant
    meet:met pay:paid rebuild:rebuilt rewrite:rewrote,rewritten run:ran say:said see:saw,seen
    sell:sold send:sent show:shown sleep:slept speak:spoke,spoken spend:spent take:took,taken
    teach:taught tell:told think:thought throw:threw,thrown understand:understood win:won
    write:wrote,written override:overrode,overridden overwrite:overwrote,overwritten
    index:indices man:men woman:women decide:decision,decisions fail:failure,failures
    behavior:behaviour,behaviours color:colour,colours favorite:favourite,favourites
    license:licence,licences center:centre analyze:analyse catalog:catalogue
    application:app,apps argument:arg,args authentication:auth,authn authorization:authz
    configuration:config,configs,cfg,conf credential:creds database:db,dbs dependency:dep,deps
    directory:dir,dirs documentation:doc,docs environment:env,envs function:func,fn
    id:ids information:info javascript:js kubernetes:k8s library:lib,libs maximum:max
    message:msg,msgs minimum:min package:pkg parameter:param,params postgres:postgresql,pg
    pr:prs production:prod repository:repo,repos specification:spec,specs temporary:temp,tmp
    typescript:ts variable:var,vars yaml:yml mongodb:mongo development:dev
""")
