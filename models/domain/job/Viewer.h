#pragma once

#include "models/core/Units.h"

namespace ty {

/// A program with a web page that the server can start for jobs, such as TensorBoard.
struct ViewerTool {
    QString name;
    QString title;
    bool runsInJob = false; ///< Under Connect. Otherwise it reads the files of jobs, during or after them.
    bool takesPort = false; ///< Nothing is started: the job itself listens.
    QString framework;      ///< Whose jobs it is the first choice for.
    QString folder;         ///< Its usual start folder.
};

struct ViewerRequest {
    QString tool;
    QStringList jobs;
    QString folder; ///< A path as the Files tab has it. Empty is the tool's usual one, or the jobs' own event files.
    int port = 0;
    bool start = true;        ///< Otherwise the tool starts when its link is first followed.
    bool allowShared = false; ///< Start it even where other accounts could reach it.
};

enum class ViewerState { Idle, Starting, Ready, Failed };
constexpr auto enumKeys(ViewerState)
{
    return std::array{"idle", "starting", "ready", "failed"};
}

struct Viewer {
    QString id;
    QString tool;
    QString title;
    QStringList jobs;
    QStringList jobNames;
    QString folder;
    int port = 0;
    ViewerState state = ViewerState::Idle;
    QString message;
    bool needsConsent = false; ///< It has failed only because it could not be kept from other accounts.
    QString url;
    Time expiresAt;
    QString owner; ///< Who made it. It runs as their account, and nobody else is shown it.

    bool operator==(const Viewer&) const = default;
};

} // namespace ty
