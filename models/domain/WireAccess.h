#pragma once

#include "models/domain/Access.h"
#include "models/domain/WireMembers.h"

// The JSON members of tokens and the audit log. Only Wire.cpp includes this.
namespace ty::wire {

inline void members(Members& m, ApiToken& v)
{
    TY_MEMBER(name);
    TY_MEMBER(member);
    TY_MEMBER(createdAt);
    TY_MEMBER(expiresAt);
    TY_MEMBER(usedAt);
    if (!m.isWriting() || !v.secret.isEmpty())
        TY_MEMBER(secret);
}

inline void members(Members& m, TokenRequest& v)
{
    TY_MEMBER(name);
    TY_MEMBER(expiresIn);
}

inline void members(Members& m, AuditEntry& v)
{
    TY_MEMBER(time);
    TY_MEMBER(member);
    TY_MEMBER(token);
    TY_MEMBER(action);
    TY_MEMBER(subject);
    TY_MEMBER(message);
}

} // namespace ty::wire
