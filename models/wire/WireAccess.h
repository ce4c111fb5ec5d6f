#pragma once

#include "models/domain/access/Access.h"
#include "models/wire/WireFields.h"

// The JSON members of the server, its members, their tokens and the audit log. Only Wire.cpp includes this.
namespace ty::wire {

inline void members(Members& m, Member& v)
{
    TY_MEMBER(name);
    TY_MEMBER(account);
    TY_MEMBER(roles);
    TY_MEMBER(urgent);
    TY_MEMBER(disabled);
    TY_MEMBER(isSole);
    TY_MEMBER(signedInAt);
    if (!m.isWriting() || !v.password.isEmpty())
        TY_MEMBER(password);
}

inline void members(Members& m, SignIn& v)
{
    TY_MEMBER(name);
    TY_MEMBER(password);
    TY_MEMBER(device);
}

inline void members(Members& m, PasswordChange& v)
{
    TY_MEMBER(current);
    TY_MEMBER(password);
}

inline void members(Members& m, ServerInfo& v)
{
    TY_MEMBER(version);
    TY_MEMBER(pid);
    TY_MEMBER(url);
    TY_MEMBER(dataFolder);
    TY_MEMBER(user);
    TY_MEMBER(machine);
    TY_MEMBER(member);
    TY_MEMBER(home);
    TY_MEMBER(uploads);
}

inline void members(Members& m, ServerAddress& v)
{
    TY_MEMBER(url);
    TY_MEMBER(token);
    TY_MEMBER(pid);
    if (!m.isWriting() || !v.fingerprint.isEmpty())
        TY_MEMBER(fingerprint);
}

inline void members(Members& m, UploadState& v)
{
    TY_MEMBER(bytes);
    TY_MEMBER(complete);
}

inline void members(Members& m, ApiToken& v)
{
    TY_MEMBER(name);
    TY_MEMBER(member);
    TY_MEMBER(createdAt);
    TY_MEMBER(expiresAt);
    TY_MEMBER(usedAt);
    TY_MEMBER(isSignIn);
    TY_MEMBER(accessKeyId);
    TY_MEMBER(isCurrent);
    if (!m.isWriting() || !v.secret.isEmpty())
        TY_MEMBER(secret);
}

inline void members(Members& m, TokenRequest& v)
{
    TY_MEMBER(name);
    TY_MEMBER(expiresIn);
    if (!m.isWriting() || v.accessKey)
        TY_MEMBER(accessKey);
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
