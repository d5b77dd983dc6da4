prefix: 198.18.20.0/24
description: "${file(\"x\")} $${y} %%{ if } | <b>*a*</b>\nsecond\tline \b \\ é"
tags: ["no", "C++", "测试"]
