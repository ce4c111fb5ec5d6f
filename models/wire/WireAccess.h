#pragma once

#include "models/domain/access/Access.h"
#include "models/wire/WireFields.h"

// The JSON members of the server, its members, their tokens and the audit log. Only Wire.cpp includes this.
namespace ty::wire {

inline void wireFields(WireFields& m, Member& v)
{
    TY_FIELD(name);
    TY_FIELD(account);
    TY_FIELD(roles);
    TY_FIELD(urgent);
    TY_FIELD(disabled);
    m("isSole", v.isSingleUser);
    TY_FIELD(signedInAt);
    if (!m.isWriting() || !v.password.isEmpty())
        TY_FIELD(password);
}

inline void wireFields(WireFields& m, SignIn& v)
{
    TY_FIELD(name);
    TY_FIELD(password);
    TY_FIELD(device);
}

inline void wireFields(WireFields& m, PasswordChange& v)
{
    TY_FIELD(current);
    TY_FIELD(password);
}

inline void wireFields(WireFields& m, ServerInfo& v)
{
    TY_FIELD(version);
    TY_FIELD(pid);
    TY_FIELD(url);
    TY_FIELD(dataFolder);
    TY_FIELD(user);
    TY_FIELD(machine);
    TY_FIELD(member);
    TY_FIELD(home);
    TY_FIELD(uploads);
}

inline void wireFields(WireFields& m, ServerAddress& v)
{
    TY_FIELD(url);
    TY_FIELD(token);
    TY_FIELD(pid);
    if (!m.isWriting() || !v.fingerprint.isEmpty())
        TY_FIELD(fingerprint);
}

inline void wireFields(WireFields& m, UploadState& v)
{
    TY_FIELD(bytes);
    TY_FIELD(complete);
}

inline void wireFields(WireFields& m, ApiToken& v)
{
    TY_FIELD(name);
    TY_FIELD(member);
    TY_FIELD(createdAt);
    TY_FIELD(expiresAt);
    TY_FIELD(usedAt);
    TY_FIELD(isSignIn);
    TY_FIELD(accessKeyId);
    TY_FIELD(isCurrent);
    if (!m.isWriting() || !v.secret.isEmpty())
        TY_FIELD(secret);
}

inline void wireFields(WireFields& m, TokenRequest& v)
{
    TY_FIELD(name);
    TY_FIELD(expiresIn);
    if (!m.isWriting() || v.accessKey)
        TY_FIELD(accessKey);
}

inline void wireFields(WireFields& m, AuditEntry& v)
{
    TY_FIELD(time);
    TY_FIELD(member);
    TY_FIELD(token);
    TY_FIELD(action);
    TY_FIELD(subject);
    TY_FIELD(message);
}

} // namespace ty::wire
