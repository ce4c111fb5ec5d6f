#pragma once

#include "models/domain/access/Access.h"
#include "models/wire/WireFields.h"

// The JSON members of the server, its members, their tokens and the audit log. Only Wire.cpp includes this.
namespace ty::wire {

inline void wireFields(WireFields& m, Member& v)
{
    TY_FIELDS(name, account, roles, urgent, disabled);
    m("isSole", v.isSingleUser);
    TY_FIELDS(signedInAt);
    if (!m.isWriting() || !v.password.isEmpty())
        TY_FIELDS(password);
}

inline void wireFields(WireFields& m, SignIn& v)
{
    TY_FIELDS(name, password, device);
}

inline void wireFields(WireFields& m, PasswordChange& v)
{
    TY_FIELDS(current, password);
}

inline void wireFields(WireFields& m, ServerInfo& v)
{
    TY_FIELDS(version, pid, url, dataFolder, user, machine, member, home, uploads);
}

inline void wireFields(WireFields& m, ServerAddress& v)
{
    TY_FIELDS(url, token, pid);
    if (!m.isWriting() || !v.fingerprint.isEmpty())
        TY_FIELDS(fingerprint);
}

inline void wireFields(WireFields& m, UploadState& v)
{
    TY_FIELDS(bytes, complete);
}

inline void wireFields(WireFields& m, ApiToken& v)
{
    TY_FIELDS(name, member, createdAt, expiresAt, usedAt, isSignIn, accessKeyId, isCurrent);
    if (!m.isWriting() || !v.secret.isEmpty())
        TY_FIELDS(secret);
}

inline void wireFields(WireFields& m, TokenRequest& v)
{
    TY_FIELDS(name, expiresIn);
    if (!m.isWriting() || v.accessKey)
        TY_FIELDS(accessKey);
}

inline void wireFields(WireFields& m, AuditEntry& v)
{
    TY_FIELDS(time, member, token, action, subject, message);
}

} // namespace ty::wire
